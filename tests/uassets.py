"""Writes small editor assets, in the layout of each version of Unreal 5."""

import struct
from pathlib import Path

VERSIONS = {"5.0": 1004, "5.1": 1008, "5.2": 1009, "5.4": 1012, "5.5": 1013, "5.6": 1017, "between": 1011}


def _text(text):
    return struct.pack("<i", len(text) + 1) + text.encode() + b"\0"


class Asset:
    """A property's value is a float, an int, a bool, a name, a ("class", address) or a dict for a struct."""

    def __init__(self, version=1013):
        self.version, self.names, self.imports, self.exports = version, ["None"], [], []

    def name(self, text):
        self.names += [text] * (text not in self.names)
        return struct.pack("<ii", self.names.index(text), 0)

    def imported(self, address):
        package, _, name = address.rpartition(".")
        outer = self.imported(package) if package else 0
        self.imports.append(
            self.name("Core") + self.name("Class") + struct.pack("<i", outer) + self.name(name) + bytes(12)
        )
        return -len(self.imports)

    def _value(self, key, value):
        if isinstance(value, dict):
            kind = "NavAgentProperties" if key == "NavAgentProps" else "MemberReference"
            return ["StructProperty", kind], self.tags(value)
        if isinstance(value, tuple):
            return ["ObjectProperty"], struct.pack("<i", self.imported(value[1]))
        if isinstance(value, str):
            return ["NameProperty"], self.name(value)
        kind, code = {bool: ("BoolProperty", ""), int: ("IntProperty", "i"), float: ("FloatProperty", "f")}[type(value)]
        return [kind], struct.pack(f"<{code}", value) if code else b""

    def tags(self, properties):
        data = b""
        for key, value in properties.items():
            kinds, body = self._value(key, value)
            data += self.name(key)
            if self.version >= 1012:
                data += b"".join(self.name(kind) + struct.pack("<i", kind != kinds[-1]) for kind in kinds)
                data += struct.pack("<iB", len(body), 16 * (value is True))
            else:
                data += self.name(kinds[0]) + struct.pack("<ii", len(body), 0)
                data += self.name(kinds[1]) + bytes(16) if kinds[1:] else bytes([value]) if not body else b""
                data += bytes(1 + (self.version >= 1011))
            data += body
        return data + self.name("None")

    def add(self, kind, name, properties, *, parent="", pins=()):
        row = struct.pack("<iiii", self.imported(kind), self.imported(parent) if parent else 0, 0, 0) + self.name(name)
        self.exports.append((row, bytes(self.version >= 1011) + self.tags(properties) + b"".join(map(_text, pins))))
        return self

    def _summary(self, names_at, imports_at, exports_at, end):
        is_new = self.version >= 1016
        data = struct.pack("<Iiiiii", 0x9E2A83C1, -9 if is_new else -8, 864, 522, self.version, 0) + bytes(24 * is_new)
        data += struct.pack("<i", 1) + bytes(20) + bytes(4 * (not is_new)) + _text("None")
        data += struct.pack("<Iii", 0, len(self.names), names_at) + bytes(8 * (self.version >= 1008)) + _text("id")
        data += bytes(8) + struct.pack("<iiii", len(self.exports), exports_at, len(self.imports), imports_at)
        return data + bytes(16 * (self.version >= 1015) + 4 * (self.version >= 1014)) + struct.pack("<i", end)

    def saved(self, path):
        names, imports = b"".join(_text(name) + bytes(4) for name in self.names), b"".join(self.imports)
        names_at = len(self._summary(0, 0, 0, 0))
        exports_at = names_at + len(names) + len(imports)
        end = at = exports_at + 96 * len(self.exports)
        rows = b""
        for row, body in self.exports:
            rows, at = rows + (row + struct.pack("<Iqq", 0, len(body), at)).ljust(96, b"\0"), at + len(body)
        summary, path = self._summary(names_at, names_at + len(names), exports_at, end), Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(summary + names + imports + rows + b"".join(body for _, body in self.exports))
        return path


def character(name, *, parent="/Script/Engine.Character", capsule=None, movement=None, own=None, version=1013, **graph):
    """`graph` may have `calls`, a list of functions, and `sets`, each a variable and the text on its pin."""
    asset = Asset(version).add("BlueprintGeneratedClass", f"{name}_C", {}, parent=parent)
    asset.add(f"{name}_C", f"Default__{name}_C", own or {})
    asset.add("CapsuleComponent", "CollisionCylinder", capsule or {})
    asset.add("CharacterMovementComponent", "CharMoveComp", movement or {})
    for function in graph.get("calls", ["Jump"]):
        asset.add("K2Node_CallFunction", "Call", {"FunctionReference": {"MemberName": function}})
    for variable, pin in graph.get("sets", ()):
        asset.add("K2Node_VariableSet", "Set", {"VariableReference": {"MemberName": variable}}, pins=[pin])
    return asset.saved(f"Content/{name}.uasset")


def game_mode(name, pawn):
    asset = Asset().add("BlueprintGeneratedClass", f"{name}_C", {}, parent="/Script/Engine.GameModeBase")
    asset.add(f"{name}_C", f"Default__{name}_C", {"DefaultPawnClass": ("class", f"/Game/{pawn}.{pawn}_C")})
    return asset.saved(f"Content/{name}.uasset")
