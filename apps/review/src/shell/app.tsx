import { useQuery } from "@tanstack/react-query";
import type { Collections } from "@unchart/client";
import { Component, type ReactNode, useEffect } from "react";
import { address, linkTo, redirect } from "../address.ts";
import { CollectionNav, CollectionView } from "../collection/collection.tsx";
import { Awaited, Button, Empty } from "../controls.tsx";
import icon from "../icon.svg";
import { useKeys } from "../keys.ts";
import { client } from "../server.ts";
import { useStore } from "../store.ts";
import { chooseFiles, DropTarget } from "./drop.tsx";
import { Help } from "./help.tsx";
import { Home } from "./home.tsx";
import { Notices } from "./notices.tsx";
import { Person } from "./person.tsx";

/** A result that cannot be drawn must not blank the whole page. */
class Fuse extends Component<{ at: unknown; children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidUpdate({ at }: { at: unknown }): void {
    if (at !== this.props.at && this.state.error) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Empty title="This view could not be drawn">{error.message}</Empty> : this.props.children;
  }
}

export function App(): ReactNode {
  const parts = useStore(address);
  const [id, ...rest] = parts;
  const site = useQuery({
    queryKey: ["site"],
    queryFn: () => client.json<Collections>("GET", "/v1/review", { query: { limit: 1 } }),
    staleTime: Infinity,
  });
  const uploads = site.data?.uploads;
  const folder = site.data?.items.find(({ kind }) => kind === "folder")?.id;
  useEffect(() => {
    if (!id && folder) redirect(folder);
    if (!id) document.title = "unchart";
  }, [id, folder]);
  useKeys({ u: uploads !== undefined && (() => chooseFiles(uploads)) });
  const home = site.data ? !folder && <Home /> : <Awaited query={site} what="the batches" />;
  return (
    <>
      <header className="top">
        <a className="brand" href={linkTo()}>
          <img src={icon} alt="" />
          unchart
        </a>
        {id && <CollectionNav id={id} view={rest[0]} />}
        <span className="gap" />
        <Button kind="quiet" hint="U" disabled={!uploads} onClick={() => chooseFiles(uploads!)}>
          Add files
        </Button>
        <Help />
        <Person />
      </header>
      <Fuse at={parts}>{id ? <CollectionView key={id} id={id} parts={rest} uploads={uploads} /> : home}</Fuse>
      {uploads && <DropTarget route={uploads} />}
      <Notices />
    </>
  );
}
