"""Adds a gymgen submenu to Unreal's Tools menu, which audits the open level. Run it with Tools > Execute Python Script.

What is found is listed in that submenu. Choose a line to go there and see its move. No actor is changed.
"""

from __future__ import annotations

import json
import runpy
import shutil
import subprocess
from pathlib import Path
from typing import Any

import unreal

TOOLS = "LevelEditor.MainMenu.Tools"
RUNNING = "gymgen_audit"  # The attribute of `unreal` that outlives this script's run.
MOST_ENTRIES = 30  # A longer menu leaves the screen, and the report has the rest.
LONGEST_LABEL = 120
DRAWN_FOR_S = 3600
COLOURS = {"broken": (1, 0.2, 0.05), "finding": (1, 0.7, 0.1), "well": (0.1, 0.5, 0.9)}


def tell(text: str) -> None:
    unreal.EditorDialog.show_message("gymgen", text, unreal.AppMsgType.OK)


class Audit:
    def __init__(self, pack: Path) -> None:
        self.pack = pack
        self.project = Path(unreal.Paths.convert_relative_path_to_full(unreal.Paths.project_dir()))
        self.out = self.project / "Saved" / "gymgen"
        self.setting = self.project / "Saved" / "gymgen-program.txt"
        self.process: subprocess.Popen[bytes] | None = None
        self.ticker: object = None
        self.results: dict[str, Any] = {}

    def _not_found(self) -> None:
        tell(
            "gymgen was not found, or did not finish. In a terminal, 'where gymgen' (Windows) or 'which gymgen' prints "
            f"its path. Save that path as the only line of {self.setting}, and audit again."
        )

    def start(self) -> None:
        if unreal.get_editor_subsystem(unreal.LevelEditorSubsystem).is_in_play_in_editor():
            tell("Stop playing, and then audit again.")
            return
        if self.process:
            tell("The last audit is still running.")
            return
        typed = self.setting.read_text("utf-8-sig").strip().strip('"') if self.setting.exists() else ""
        program = shutil.which(typed or "gymgen")
        if not program:
            self._not_found()
            return
        level = runpy.run_path(str(self.pack / "gymgen_exporter.py"))["export_level"](self.project)
        (self.out / "panel.json").unlink(missing_ok=True)
        command = [program, "panel", str(level), "--pack", str(self.pack), "--out", str(self.out)]
        try:
            self.process = subprocess.Popen(command, creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0))
        except OSError:  # It is no program, or its Python has gone.
            self._not_found()
            return
        self.ticker = unreal.register_slate_post_tick_callback(self.tick)
        unreal.log(f"gymgen: auditing {level}")

    def tick(self, _delta_s: float) -> None:
        if not self.process or self.process.poll() is None:
            return
        self.process = None
        unreal.unregister_slate_post_tick_callback(self.ticker)
        listed = self.out / "panel.json"
        if not listed.exists():
            self._not_found()
            return
        self.results = json.loads(listed.read_text("utf-8"))
        self.fill_menu()
        for warning in self.results["warnings"]:
            unreal.log_warning(f"gymgen: {warning}")
        listed_in = ["Tools > gymgen lists what was found."] if self.results["rows"] else []
        tell("\n\n".join([self.results["headline"], *listed_in, *self.results["warnings"]]))

    def go_to(self, number: int) -> None:
        row = self.results["rows"][number]
        editor = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem)
        x, y, z = row["at"]
        size = row["size"]
        editor.set_level_viewport_camera_info(unreal.Vector(x - size, y, z + size), unreal.Rotator(pitch=-45))
        world = editor.get_editor_world()
        unreal.SystemLibrary.flush_persistent_debug_lines(world)
        colour = unreal.LinearColor(*COLOURS[row["severity"]], 1)
        for first in range(0, len(row["strokes"]), 6):
            start, end = (unreal.Vector(*row["strokes"][i : i + 3]) for i in (first, first + 3))
            unreal.SystemLibrary.draw_debug_line(world, start, end, colour, DRAWN_FOR_S, size / 150)

    def open_report(self) -> None:
        unreal.SystemLibrary.launch_url(Path(self.results["report"]).as_uri())

    def fill_menu(self) -> None:
        # Only numbers go into a command, so that no name in a level can become code.
        entries = {"start()": "Audit This Level"}
        if self.results.get("report"):
            entries["open_report()"] = "Open the Report"
        entries |= {f"go_to({i})": row["text"] for i, row in enumerate(self.results.get("rows", [])[:MOST_ENTRIES])}
        menus = unreal.ToolMenus.get()
        menu = menus.extend_menu(TOOLS).add_sub_menu("gymgen", "gymgen", "gymgen", "gymgen")
        menus.remove_section(f"{TOOLS}.gymgen", "audit")
        for number, (call, text) in enumerate(entries.items()):
            entry = unreal.ToolMenuEntry(name=f"gymgen_{number}", type=unreal.MultiBlockType.MENU_ENTRY)
            entry.set_label(text[:LONGEST_LABEL])
            entry.set_tool_tip(text)
            entry.set_string_command(
                unreal.ToolMenuStringCommandType.PYTHON, "", f"import unreal; unreal.{RUNNING}.{call}"
            )
            menu.add_menu_entry("audit", entry)
        menus.refresh_all_widgets()


def main() -> None:
    audit = vars(unreal).get(RUNNING) or Audit(Path(__file__).resolve().parent)
    audit.pack = Path(__file__).resolve().parent
    setattr(unreal, RUNNING, audit)
    audit.fill_menu()
    audit.start()


if __name__ == "__main__":
    main()
