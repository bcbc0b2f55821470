"""glTF 2.0 as text, with its buffer and its textures beside it."""

from gymgen.files.formats.gltf_document import GltfDocument, Looks
from gymgen.files.formats.scene import Model
from gymgen.files.formats.textures import texture_files


def files(model: Model) -> dict[str, bytes]:
    document = GltfDocument(model.name, model.nodes, Looks.linked(model.metrics, to_root=model.to_root))
    return {
        f"{model.stem}.gltf": document.json(f"{model.name}.bin") + b"\n",
        f"{model.stem}.bin": bytes(document.buffer),
        **texture_files(model.metrics.grid, model.colors),
    }
