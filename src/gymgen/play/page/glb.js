// Reads the GLB files that gymgen writes: groups stand at the origin, and meshes turn only about +Y.
import { placed } from './math.js';

const ARRAYS = { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3 };

/** One part for each primitive of each node, and the images that they use. */
export async function loadModel(address) {
  const bytes = await (await fetch(address)).arrayBuffer();
  const textLength = new DataView(bytes).getUint32(12, true);
  const file = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 20, textLength)));
  const offset = (view) => 28 + textLength + file.bufferViews[view].byteOffset;

  function array(index) {
    const accessor = file.accessors[index];
    return accessor && new ARRAYS[accessor.componentType](bytes, offset(accessor.bufferView), accessor.count * WIDTHS[accessor.type]);
  }

  const images = await Promise.all((file.images ?? []).map(({ bufferView }) =>
    createImageBitmap(new Blob([new Uint8Array(bytes, offset(bufferView), file.bufferViews[bufferView].byteLength)]))));

  const parts = file.nodes.filter((node) => 'mesh' in node).flatMap((node) =>
    file.meshes[node.mesh].primitives.map(({ attributes, indices, material }) => {
      const surface = file.materials[material].pbrMetallicRoughness;
      const [, y, , w] = node.rotation ?? [0, 0, 0, 1];
      return {
        name: node.name,
        isSolid: node.extras.solid,
        matrix: placed(node.translation ?? [0, 0, 0], 2 * Math.atan2(y, w)),
        shape: attributes.POSITION, // Copies of one piece have the same.
        attributes: [attributes.POSITION, attributes.NORMAL, attributes.TEXCOORD_0].map(array),
        indices: array(indices),
        colour: surface.baseColorFactor.slice(0, 3).map((linear) => linear ** (1 / 2.2)),
        image: surface.baseColorTexture && file.textures[surface.baseColorTexture.index].source,
      };
    }));
  return { parts, images };
}
