// The library's GLB, showing the library's texels.

import {
  AnimationMixer,
  Box2,
  BufferAttribute,
  DataTexture,
  LoopOnce,
  NearestFilter,
  Raycaster,
  RepeatWrapping,
  Vector2,
  type BufferGeometry,
  type Material,
  type Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type Ray,
  type Texture,
  type WebGLRenderer,
} from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { dispose, meshesOf } from "../view/models";
import { smooth } from "./images";
import type { Painting } from "./painting";
import { addPaint } from "./shader";
import type { Box } from "./texels";

/** Gives the mesh its UVs on the painted image. False if it has none. */
function mapOntoImage(mesh: Mesh, uvSet: number, map?: Texture): boolean {
  const uvs = mesh.geometry.getAttribute(uvSet > 0 ? `uv${uvSet}` : "uv") as
    | BufferAttribute
    | undefined;
  if (!uvs) {
    return false;
  }
  map?.updateMatrix();
  const mapped = new BufferAttribute(new Float32Array(uvs.count * 3), 3);
  for (let i = 0, uv = new Vector2(); i < uvs.count; i++) {
    uv.fromBufferAttribute(uvs, i);
    mapped.setXYZ(i, (map ? uv.applyMatrix3(map.matrix) : uv).x, uv.y, 1);
  }
  // Meshes of other materials may share the geometry.
  mesh.geometry = mesh.geometry.clone().setAttribute("paintUv", mapped);
  return true;
}

/** What the materials that show the image do to it. */
export interface Surface {
  /** A colour that it is multiplied by, unless that is near white. */
  tint?: string;
  vertexColors: boolean;
  opaque: boolean;
}

const NEAR_WHITE = 0.75;

function hasDarkColors({ attributes: { color } }: BufferGeometry): boolean {
  for (let i = 0; color && i < color.count; i++) {
    if (Math.min(color.getX(i), color.getY(i), color.getZ(i)) < NEAR_WHITE) {
      return true;
    }
  }
  return false;
}

export class PaintedModel {
  readonly root: Object3D;
  readonly texture: DataTexture;
  /** Of the meshes that show the image, each with a "paintUv" attribute. */
  readonly geometries: BufferGeometry[] = [];
  readonly surface: Surface = { vertexColors: false, opaque: true };
  private readonly mixer: AnimationMixer;
  /** The same pixels, never uploaded, to copy changed boxes from. */
  private readonly source: DataTexture;

  constructor(
    private readonly gltf: GLTF,
    { texels, opened }: Painting,
  ) {
    this.root = gltf.scene;
    this.mixer = new AnimationMixer(this.root);
    this.source = new DataTexture(texels.data, texels.width, texels.height);
    this.texture = smooth(new DataTexture(texels.data, texels.width, texels.height));
    this.texture.wrapS = this.texture.wrapT = RepeatWrapping;
    for (const mesh of meshesOf(this.root)) {
      const material = mesh.material as MeshStandardMaterial;
      const index = this.materialOf(mesh);
      const map = opened.uvSet < 0 ? (material.map ?? undefined) : undefined;
      const uvSet = map?.channel ?? opened.uvSet;
      if (opened.showing.includes(index) && mapOntoImage(mesh, uvSet, map)) {
        this.geometries.push(mesh.geometry);
        this.sampleLike(map);
        this.noteSurface(material, mesh.geometry);
      }
      mesh.frustumCulled = false;
      addPaint(material);
    }
  }

  upload(renderer: WebGLRenderer, { x, y, width, height }: Box): void {
    const region = new Box2(new Vector2(x, y), new Vector2(x + width, y + height));
    // The copy goes to the active unit, which three.js leaves alone if unit 0 has the texture.
    renderer.state.activeTexture(WebGL2RenderingContext.TEXTURE0);
    renderer.copyTextureToTexture(this.source, this.texture, region, region.min);
  }

  /** An index that is no animation's gives the rest pose. */
  pose(animation: number, time: number): void {
    const clip = this.gltf.animations[animation];
    this.mixer.stopAllAction();
    if (clip) {
      this.mixer.clipAction(clip).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
      this.mixer.setTime(time);
    }
  }

  /** The index of the material that the ray meets first. */
  materialAt({ origin, direction }: Ray): number | undefined {
    const [hit] = new Raycaster(origin, direction).intersectObjects(meshesOf(this.root), false);
    return hit && this.materialOf(hit.object as Mesh);
  }

  dispose(): void {
    dispose(this.root);
    this.texture.dispose();
  }

  private materialOf(mesh: Mesh): number {
    return this.gltf.parser.associations.get(mesh.material as Material)?.materials ?? -1;
  }

  private noteSurface(material: MeshStandardMaterial, geometry: BufferGeometry): void {
    const { surface } = this;
    if (Math.min(...material.color) < NEAR_WHITE) {
      surface.tint ??= `#${material.color.getHexString()}`;
    }
    surface.vertexColors ||= hasDarkColors(geometry);
    surface.opaque &&= !material.transparent && material.alphaTest === 0;
  }

  private sampleLike(map?: Texture): void {
    if (map) {
      const { wrapS, wrapT, magFilter } = map;
      Object.assign(this.texture, { wrapS, wrapT }, magFilter === NearestFilter && { magFilter });
    }
  }
}
