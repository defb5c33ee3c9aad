// node read-spine.js FILE.atlas
// Prints each region as Spine's runtime would draw it: the corners of its quad, with y up from the
// canvas's centre, and their UVs.
import { readFileSync } from "node:fs";
import { RegionAttachment, TextureAtlas } from "@esotericsoftware/spine-core";

const atlas = new TextureAtlas(readFileSync(process.argv[2], "utf8"));
const regions = atlas.regions.map((region) => {
  const quad = new RegionAttachment(region.name, region.name);
  Object.assign(quad, { region, width: region.originalWidth, height: region.originalHeight });
  quad.updateRegion();
  const fields = (region.names ?? []).map((name, index) => [name, region.values[index]]);
  return {
    name: region.name,
    index: region.index,
    image: region.page.name,
    premultiplied: region.page.pma,
    degrees: region.degrees,
    size: [quad.width, quad.height],
    corners: [...quad.offset],
    uvs: [...quad.uvs],
    ...Object.fromEntries(fields),
  };
});
console.log(JSON.stringify(regions));
