"""Opens a glTF or GLB file: its JSON as a pygltflib document, and the bytes of its buffers.

pygltflib's own loaders are not used. They inspect the type of every field of every record, which takes seconds for a
thousand nodes, and they open whatever path a buffer names. So the records are filled here, and only those that
shape geometry. A value of the wrong type is found where it is used, and `table.py` reports the file as damaged.
"""

import base64
import json
import struct
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import pygltflib as gltf

from gymgen.core.errors import quoted, refusal
from gymgen.core.json_text import JsonObject
from gymgen.core.text import decoded, read_bytes
from gymgen.files.meshes.parts import LARGEST_FILE_BYTES, check_node_count

_GLB_HEADER = struct.Struct("<4sII")  # The word "glTF", the version, and the length of the file.
_CHUNK_HEADER = struct.Struct("<I4s")  # The length of the chunk's data, and its type.


def _glb_chunks(contents: bytes) -> tuple[bytes, bytes]:
    """Returns a GLB file's JSON, and its binary buffer, which may be empty."""
    _, version, file_length = _GLB_HEADER.unpack_from(contents)
    if version != 2:
        raise ValueError(f"it is glTF {version}, not 2")
    if file_length > len(contents):
        raise ValueError("it is cut short")
    json_length, _ = _CHUNK_HEADER.unpack_from(contents, _GLB_HEADER.size)
    json_start = _GLB_HEADER.size + _CHUNK_HEADER.size
    json_end = json_start + json_length
    text = contents[json_start:json_end].rstrip(b"\0")  # Some exporters pad it with zeros, in place of spaces.
    return text, contents[json_end + _CHUNK_HEADER.size : file_length]


def _record(kind: Any, fields: JsonObject, **nested: object) -> Any:
    """Returns one of pygltflib's records. A null or missing field has its default, and unknown ones go."""
    known = {key: value for key, value in fields.items() if key in kind.__dataclass_fields__ and value is not None}
    return kind(**(known | nested))


def _accessor(fields: JsonObject) -> gltf.Accessor:
    sparse = fields.get("sparse")
    if sparse:
        indices = _record(gltf.AccessorSparseIndices, sparse["indices"])
        values = _record(gltf.AccessorSparseValues, sparse["values"])
        sparse = _record(gltf.Sparse, sparse, indices=indices, values=values)
    return _record(gltf.Accessor, fields, sparse=sparse)


def _primitive(fields: JsonObject) -> gltf.Primitive:
    return _record(gltf.Primitive, fields, attributes=gltf.Attributes(**fields["attributes"]))


def _mesh(fields: JsonObject) -> gltf.Mesh:
    return _record(gltf.Mesh, fields, primitives=[_primitive(each) for each in fields["primitives"]])


def _document(path: Path, root: JsonObject) -> gltf.GLTF2:
    check_node_count(path, len(root.get("nodes", ())))
    return gltf.GLTF2(
        accessors=[_accessor(each) for each in root.get("accessors", ())],
        bufferViews=[_record(gltf.BufferView, each) for each in root.get("bufferViews", ())],
        buffers=[_record(gltf.Buffer, each) for each in root.get("buffers", ())],
        extensions=root.get("extensions", {}),
        extensionsRequired=root.get("extensionsRequired", []),
        materials=[gltf.Material(name=each.get("name")) for each in root.get("materials", ())],
        meshes=[_mesh(each) for each in root.get("meshes", ())],
        nodes=[_record(gltf.Node, each) for each in root.get("nodes", ())],
        scene=root.get("scene", 0),
        scenes=[_record(gltf.Scene, each) for each in root.get("scenes", ())],
    )


def document_of(path: Path, contents: bytes) -> gltf.GLTF2:
    """Returns the document in a file of either form. A GLB file's own buffer becomes its binary blob."""
    if contents.startswith(b"glTF"):
        text, blob = _glb_chunks(contents)
        document = _document(path, json.loads(text))
        document.set_binary_blob(blob)
        return document
    return _document(path, json.loads(decoded(contents)))


def _path_beside(path: Path, uri: str) -> Path:
    """Returns the file that `uri` names. It must be within the folder of `path`, since a level may be a stranger's."""
    name = PurePosixPath(unquote(uri).replace("\\", "/"))
    folder = path.resolve().parent
    # Decided from the text first: on Windows, even resolving a network path would contact its host.
    if ":" in str(name) or name.is_absolute() or not (folder / name).resolve().is_relative_to(folder):
        what = f"it points to {quoted(uri)}, which is outside its own folder"
        raise refusal(path, what, "export it as one .glb, or put that file beside it")
    return path.parent / name


def buffers_of(path: Path, document: gltf.GLTF2) -> list[bytes]:
    """Returns the bytes of each buffer of the document that was read from `path`."""
    buffers = []
    for buffer in document.buffers:
        if buffer.uri is None:
            buffers.append(document.binary_blob() or b"")
        elif buffer.uri.startswith("data:"):
            buffers.append(base64.b64decode(buffer.uri.partition(",")[2]))
        else:
            file = _path_beside(path, buffer.uri)
            buffers.append(read_bytes(file, where=str(file), most_bytes=LARGEST_FILE_BYTES))
    return buffers


def buffer_files(path: Path, document: gltf.GLTF2) -> list[Path]:
    """Returns the files beside `path` that hold its buffers."""
    addresses = (buffer.uri for buffer in document.buffers if buffer.uri)
    return [_path_beside(path, address) for address in addresses if not address.startswith("data:")]
