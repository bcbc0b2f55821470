"""glTF 2.0 as one binary file, with its textures inside."""

from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Model


def files(model: Model) -> dict[str, bytes]:
    return {f"{model.stem}.glb": glb(model.name, model.nodes, Looks.embedded(model.metrics))}
