"""glTF 2.0 as one binary file, with its textures inside."""

from gymgen.files.formats.gltf_document import embedded_images, glb
from gymgen.files.formats.scene import Model


def files(model: Model) -> dict[str, bytes]:
    return {f"{model.stem}.glb": glb(model.name, model.nodes, embedded_images(model.metrics.grid))}
