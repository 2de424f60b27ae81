import { QueryClient, type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { ApiError, Client, type Collection, type Collections, type ReviewChart, Reviewer } from "@unchart/client";

const BUSY_MS = 700;
const IDLE_MS = 10_000;

/** Behind a proxy, the page may lie below a path. */
const BASE = location.origin + location.pathname.replace(/\/[^/]*$/, "");
export const client = new Client({ url: BASE });

/** Whether asking again may help. */
export function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

export const cache = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, so the browser's being offline says nothing.
    queries: { networkMode: "always", retry: (tries, error) => tries < 1 && isPassing(error) },
    mutations: { networkMode: "always" },
  },
});

export function reviewerOf(id: string): Reviewer {
  return new Reviewer(client, id);
}

export function urlOf(id: string, ...parts: (string | number)[]): string {
  return BASE + reviewerOf(id).path(...parts);
}

export function useCollections(offset: number, limit: number): UseQueryResult<Collections> {
  return useQuery({
    queryKey: ["collections", offset, limit],
    queryFn: () => client.json<Collections>("GET", "/v1/review", { query: { offset, limit } }),
    refetchInterval: ({ state }) => (state.data?.items.some(({ busy }) => busy) ? 2 * BUSY_MS : IDLE_MS),
  });
}

export function useCollection(id: string): UseQueryResult<Collection> {
  return useQuery({
    queryKey: ["lists", id, "summary"],
    queryFn: () => reviewerOf(id).summary(),
    refetchInterval: ({ state }) => (state.data?.busy || isPassing(state.error) ? BUSY_MS : IDLE_MS),
  });
}

export function refreshLists(id: string): void {
  void cache.invalidateQueries({ queryKey: ["lists", id] });
}

/** A chart that is done does not change under a person's hands. If another has changed it, saving finds that out. */
export function chartQuery(id: string, key: string): UseQueryOptions<ReviewChart> {
  return {
    queryKey: ["chart", id, key],
    queryFn: () => reviewerOf(id).chart(key),
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    refetchInterval: ({ state }) => (state.data && state.data.status !== "done" ? BUSY_MS / 2 : false),
  };
}
