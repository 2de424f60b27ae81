import { useQuery } from "@tanstack/react-query";
import { type Pixels, seriesColours } from "@unchart/review";
import type { Result } from "@unchart/table";
import { useMemo } from "react";
import type { Pictured } from "./viewport.tsx";

async function pixelsOf({ picture, width, height }: Pictured): Promise<Pixels> {
  const image = Object.assign(new Image(), { src: picture });
  await image.decode();
  const context = new OffscreenCanvas(width, height).getContext("2d")!;
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

export function useSeriesColours(result: Result, figure: Pictured): string[] {
  const { data, isPending } = useQuery({
    queryKey: ["pixels", figure.picture],
    queryFn: () => pixelsOf(figure),
    staleTime: Infinity,
    gcTime: 0,
  });
  return useMemo(() => (isPending ? [] : seriesColours(result, data)), [result, data, isPending]);
}
