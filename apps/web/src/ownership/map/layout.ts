import { hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import type { MapNode } from './tree.ts';

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Tile {
  node: MapNode;
  box: Box;
  /** Its children are drawn inside it. Otherwise it stands for them, until it is opened. */
  isFrame: boolean;
}

const TITLE = 22;
const GAP = 4;
/** Room for a name and its owner. */
const READABLE_AREA = 3600;

/** Lays out one level at a time, and goes deeper only where the children would still be readable. */
export function layOut(parent: MapNode, area: Box): Tile[] {
  const level = hierarchy(parent, (node) => (node === parent ? node.children : undefined))
    // Frames spend room on titles, so they get somewhat more than their fields' share.
    .sum((node) => (node === parent ? 0 : node.weight + (node.children.length > 0 ? 0.8 : 0)))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  // Tiles hold words, so the layout is made narrow and then stretched.
  const stretch = 1.9;
  const { children = [] } = treemap<MapNode>()
    .tile(treemapSquarify.ratio(1))
    .size([(area.width + GAP) / stretch, area.height + GAP])(level);

  return children.flatMap(({ data: node, x0, x1, y0, y1 }) => {
    const [left, top] = [Math.round(x0 * stretch), Math.round(y0)];
    const width = Math.max(Math.round(x1 * stretch) - left - GAP, 2);
    const height = Math.max(Math.round(y1) - top - GAP, 2);
    const box = { left: area.left + left, top: area.top + top, width, height };
    const inside = {
      left: box.left + GAP,
      top: box.top + TITLE,
      width: width - 2 * GAP,
      height: height - TITLE - GAP,
    };
    const isFrame =
      node.children.length > 0 &&
      inside.width >= 70 &&
      inside.height >= 36 &&
      inside.width * inside.height >= READABLE_AREA * node.children.length;
    return [{ node, box, isFrame }, ...(isFrame ? layOut(node, inside) : [])];
  });
}
