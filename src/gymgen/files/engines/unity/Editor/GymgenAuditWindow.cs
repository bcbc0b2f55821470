// Written by gymgen. A window that runs gymgen on the open scenes, saved or not, and lists what it finds.
using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Gymgen
{
    [Serializable]
    class AuditRow
    {
        public string severity = "", text = "";
        public float size = 1;
        public float[] at = { }, strokes = { };
    }

    [Serializable]
    class AuditResults
    {
        public string headline = "", report = "";
        public string[] warnings = { };
        public AuditRow[] rows = { };
    }

    class GymgenAuditWindow : EditorWindow
    {
        const string Setting = "gymgen.program"; // In the editor's preferences, since it differs between machines.
        const string Out = "Library/gymgen";
        const string Listed = Out + "/panel.json";
        const string NotFound = "gymgen was not found, or did not finish. In a terminal, 'where gymgen' (Windows) or "
            + "'which gymgen' prints its path. Put that in the box below, and audit again.";

        Process process;
        AuditResults results = new AuditResults();
        int shown = -1; // The row that is drawn.
        Vector2 scroll;

        // Each pack's item has its character's name, since two could not share one.
        [MenuItem("Tools/gymgen/Audit for CHARACTER")]
        static void Open()
        {
            GetWindow<GymgenAuditWindow>("gymgen").Audit();
        }

        void OnEnable()
        {
            EditorApplication.update += Poll;
            SceneView.duringSceneGui += Draw;
        }

        // Unity also calls this before it reloads its scripts.
        void OnDisable()
        {
            EditorApplication.update -= Poll;
            SceneView.duringSceneGui -= Draw;
            if (process != null && !process.HasExited)
            {
                process.Kill();
                Say("The audit was stopped.");
            }
            process = null;
        }

        void Say(string headline)
        {
            results = new AuditResults { headline = headline };
            shown = -1;
            Repaint();
            SceneView.RepaintAll();
        }

        static string Quoted(string path)
        {
            return '"' + Path.GetFullPath(path) + '"';
        }

        void Audit()
        {
            if (process != null)
                return;
            if (EditorApplication.isPlaying)
            {
                Say("Stop playing, and then audit again.");
                return;
            }
            Directory.CreateDirectory(Out);
            File.Delete(Listed);
            var program = EditorPrefs.GetString(Setting, "").Trim(' ', '"');
            var level = GymgenExporter.Export();
            var arguments = "panel " + Quoted(level) + " --pack " + Quoted(Pack.Folder) + " --out " + Quoted(Out);
            var command = new ProcessStartInfo(program == "" ? "gymgen" : program, arguments);
            command.UseShellExecute = false;
            command.CreateNoWindow = true;
            try
            {
                process = Process.Start(command);
                Say("Auditing...");
            }
            catch (Win32Exception)
            {
                Say(NotFound);
            }
        }

        void Poll()
        {
            if (process == null || !process.HasExited)
                return;
            process.Dispose();
            process = null;
            Say(NotFound);
            if (File.Exists(Listed))
                results = JsonUtility.FromJson<AuditResults>(File.ReadAllText(Listed));
        }

        void OnGUI()
        {
            var paragraph = new GUIStyle(EditorStyles.wordWrappedLabel) { richText = false };
            var button = new GUIStyle(GUI.skin.button) { richText = false, wordWrap = true };
            button.alignment = TextAnchor.MiddleLeft;
            if (GUILayout.Button("Audit the open scenes"))
            {
                Audit();
                GUIUtility.ExitGUI(); // What is laid out below has changed.
            }
            GUILayout.Label(results.headline, paragraph);
            if (results.headline == NotFound)
            {
                var typed = EditorGUILayout.TextField("The path of gymgen", EditorPrefs.GetString(Setting, ""));
                EditorPrefs.SetString(Setting, typed);
            }
            if (results.report != "" && GUILayout.Button("Open the report"))
                Application.OpenURL(new Uri(results.report).AbsoluteUri);
            scroll = GUILayout.BeginScrollView(scroll);
            for (var i = 0; i < results.rows.Length; i++)
                if (GUILayout.Button(results.rows[i].text, button))
                    GoTo(i);
            foreach (var warning in results.warnings)
                GUILayout.Label("Warning: " + warning, paragraph);
            GUILayout.EndScrollView();
        }

        void GoTo(int number)
        {
            var row = results.rows[number];
            var place = new Bounds(Pack.Point(row.at, 0), Vector3.one * row.size);
            shown = number;
            if (SceneView.lastActiveSceneView != null)
                SceneView.lastActiveSceneView.Frame(place, false);
            SceneView.RepaintAll();
        }

        static Color ColourOf(AuditRow row)
        {
            if (row.severity == "broken")
                return new Color(1, 0.35f, 0.15f);
            return row.severity == "well" ? new Color(0.34f, 0.7f, 0.9f) : new Color(1, 0.83f, 0.3f);
        }

        void Draw(SceneView view)
        {
            if (shown < 0 || Event.current.type != EventType.Repaint)
                return;
            var row = results.rows[shown];
            // Every tool in the scene view shares these two, so they are put back.
            var theirTest = Handles.zTest;
            var theirColour = Handles.color;
            Handles.zTest = UnityEngine.Rendering.CompareFunction.Always;
            Handles.color = ColourOf(row);
            foreach (var stroke in Enumerable.Range(0, row.strokes.Length / 6))
                Handles.DrawAAPolyLine(6, Pack.Point(row.strokes, 2 * stroke), Pack.Point(row.strokes, 2 * stroke + 1));
            Handles.zTest = theirTest;
            Handles.color = theirColour;
        }
    }
}
