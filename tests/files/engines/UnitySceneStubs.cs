// The rest of the stand-in for Unity: scenes, colliders and an editor's window, with a driver that clicks in it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Web.Script.Serialization;

namespace UnityEngine
{
    public partial struct Vector3
    {
        public static Vector3 zero { get { return new Vector3(0, 0, 0); } }
        public static Vector3 one { get { return new Vector3(1, 1, 1); } }
        public static Vector3 right { get { return new Vector3(1, 0, 0); } }
        public static Vector3 forward { get { return new Vector3(0, 0, 1); } }
        public static Vector3 Scale(Vector3 a, Vector3 b) { return new Vector3(a.x * b.x, a.y * b.y, a.z * b.z); }
    }
    public struct Bounds
    {
        public Vector3 center, size;
        public Bounds(Vector3 center, Vector3 size) { this.center = center; this.size = size; }
    }
    public struct Vector2 {}
    public struct LayerMask
    {
        public int value;
        public static string LayerToName(int layer) { return layer == 0 ? "Default" : layer == 4 ? "Water" : ""; }
    }
    public partial class Component
    {
        [ScriptIgnore] public Transform transform { get { return gameObject.transform; } }
        public T GetComponentInParent<T>()
        {
            var own = gameObject.GetComponent<T>();
            return own != null || transform.parent == null ? own : transform.parent.GetComponentInParent<T>();
        }
    }
    public partial class Transform
    {
        public Transform parent;
        public Vector3 localScale = Vector3.one;
        public int childCount { get { return below.Count; } }
        public Transform GetChild(int index) { return below[index].transform; }
        public Vector3 position { get { return TransformPoint(Vector3.zero); } }
        public Vector3 right { get { return Direction(Vector3.right); } }
        public Vector3 up { get { return Direction(Vector3.up); } }
        public Vector3 forward { get { return Direction(Vector3.forward); } }
        public Vector3 lossyScale { get { return Vector3.Scale(localScale, parent?.lossyScale ?? Vector3.one); } }
        public Vector3 TransformVector(Vector3 vector) { return TransformPoint(vector) - position; }
        public Vector3 TransformPoint(Vector3 position)
        {
            var inParent = Turned(Vector3.Scale(position, localScale)) + localPosition;
            return parent == null ? inParent : parent.TransformPoint(inParent);
        }

        Vector3 Direction(Vector3 own) { return parent == null ? Turned(own) : parent.Direction(Turned(own)); }

        // Unity turns about z, then x, and then y.
        Vector3 Turned(Vector3 v)
        {
            Turn(ref v.x, ref v.y, localEulerAngles.z);
            Turn(ref v.y, ref v.z, localEulerAngles.x);
            Turn(ref v.z, ref v.x, localEulerAngles.y);
            return v;
        }

        static void Turn(ref float from, ref float to, float degrees)
        {
            var turned = from * Math.Cos(degrees * Math.PI / 180) - to * Math.Sin(degrees * Math.PI / 180);
            to = (float)(from * Math.Sin(degrees * Math.PI / 180) + to * Math.Cos(degrees * Math.PI / 180));
            from = (float)turned;
        }
    }
    public class RectTransform : Transform {}
    public partial class GameObject
    {
        public int layer;
        public bool activeSelf = true;
        public bool activeInHierarchy { get { return activeSelf && (transform.parent?.gameObject.activeInHierarchy ?? true); } }
        public T[] GetComponents<T>() { return new Component[] { transform }.Concat(components).OfType<T>().ToArray(); }
    }
    public class MonoBehaviour : Component { public string path, text; }
    public class Animator : Component {}
    public class Rigidbody : Component { public bool isKinematic; }
    public partial class Mesh { [ScriptIgnore] public int vertexCount { get { return vertices.Length; } } }
    public partial class Collider
    {
        public bool enabled = true, isTrigger;
        public LayerMask includeLayers, excludeLayers;
        [ScriptIgnore] public Rigidbody attachedRigidbody { get { return GetComponentInParent<Rigidbody>(); } }
    }
    public class SphereCollider : Collider { public Vector3 center; public float radius; }
    public class CapsuleCollider : Collider { public Vector3 center; public float radius, height; public int direction = 1; }
    public class TerrainCollider : Collider { public TerrainData terrainData; }
    public class TerrainData : Object
    {
        public Vector3 size;
        public int heightmapResolution, treeInstanceCount;
        public float riseAlongX; // As a share of its height.
        public int holeX, holeZ;
        public int holesResolution { get { return heightmapResolution - 1; } }
        public float[,] GetHeights(int xBase, int yBase, int width, int height)
        {
            return Filled(width, height, (x, z) => riseAlongX * x / holesResolution);
        }
        public bool[,] GetHoles(int xBase, int yBase, int width, int height)
        {
            return Filled(width, height, (x, z) => x != holeX || z != holeZ);
        }

        static T[,] Filled<T>(int width, int height, Func<int, int, T> valueAt)
        {
            var values = new T[height, width];
            for (var i = 0; i < width * height; i++)
                values[i / width, i % width] = valueAt(i % width, i / width);
            return values;
        }
    }
    // Layer 9 collides with nothing.
    public static class Physics { public static bool GetIgnoreLayerCollision(int layer1, int layer2) { return layer1 == 9 || layer2 == 9; } }
    public static class Application { public static string opened; public static void OpenURL(string url) { opened = url; } }

    public enum EventType { Repaint, Layout }
    public class Event { public static Event current = new Event(); public EventType type; }
    public enum TextAnchor { UpperLeft, MiddleLeft }
    public class GUIStyle
    {
        public bool richText = true, wordWrap;
        public TextAnchor alignment;
        public GUIStyle() {} public GUIStyle(GUIStyle other) {}
    }
    public class GUISkin { public GUIStyle button = new GUIStyle(); }
    public static class GUI { public static GUISkin skin = new GUISkin(); }
    public class ExitGUIException : Exception {}
    public static class GUIUtility { public static void ExitGUI() { throw new ExitGUIException(); } }
    public static partial class GUILayout
    {
        public static List<string> shown = new List<string>();
        public static string pressed; // How the text of the button begins.
        public static void Label(string text, GUIStyle style) { shown.Add(style.richText ? "(markup)" : text); }
        public static bool Button(string text, GUIStyle style) { Label(text, style); return IsPressed(text); }
        public static Vector2 BeginScrollView(Vector2 scrollPosition) { return scrollPosition; }
        public static void EndScrollView() {}
        static bool IsPressed(string text) { return pressed != null && text.StartsWith(pressed); }
    }
    namespace Rendering { public enum CompareFunction { LessEqual, Always } }
    namespace SceneManagement
    {
        public partial struct Scene
        {
            public string name;
            public bool isLoaded;
            public GameObject[] roots;
            public GameObject[] GetRootGameObjects() { return roots; }
        }
        public partial class SceneManager
        {
            public static List<Scene> scenes = new List<Scene>();
            public static int sceneCount { get { return scenes.Count; } }
            public static Scene GetSceneAt(int index) { return scenes[index]; }
            public static Scene GetActiveScene() { return scenes.FirstOrDefault(); }
        }
    }
}

namespace UnityEditor
{
    using UnityEngine;
    using UnityEngine.SceneManagement;

    public partial class MonoScript
    {
        public string path, text;
        public static MonoScript FromMonoBehaviour(MonoBehaviour behaviour) { return new MonoScript { path = behaviour.path, text = behaviour.text }; }
    }
    public static partial class AssetDatabase { public static string GetAssetPath(Object assetObject) { return ((MonoScript)assetObject).path; } }
    public static partial class EditorApplication { public static CallbackFunction update; }
    public class MenuItem : Attribute { public string menuItem; public MenuItem(string itemName) { menuItem = itemName; } }
    public static class EditorPrefs
    {
        static Dictionary<string, string> values = new Dictionary<string, string>();
        public static string GetString(string key, string defaultValue) { return values.ContainsKey(key) ? values[key] : defaultValue; }
        public static void SetString(string key, string value) { values[key] = value; }
    }
    public static class EditorStyles { public static GUIStyle wordWrappedLabel = new GUIStyle(); }
    public static class EditorGUILayout
    {
        public static string typed;
        public static string TextField(string label, string text) { GUILayout.shown.Add(label); return typed ?? text; }
    }
    public class EditorWindow : Object
    {
        public static EditorWindow open;
        public static T GetWindow<T>(string title) where T : EditorWindow
        {
            if (open == null)
                (open = Activator.CreateInstance<T>()).Send("OnEnable");
            return (T)open;
        }
        public void Repaint() {}
        public void Send(string message)
        {
            try { GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(this, null); }
            catch (TargetInvocationException error) when (error.InnerException is ExitGUIException) {}
        }
    }
    public class SceneView : EditorWindow
    {
        public static SceneView lastActiveSceneView = new SceneView();
        public static event Action<SceneView> duringSceneGui;
        public Bounds framed;
        public bool Frame(Bounds bounds, bool instant = true) { framed = bounds; return true; }
        public static void RepaintAll() {}
        public void Paint() { duringSceneGui?.Invoke(this); }
    }
    public static class Handles
    {
        public static Color color;
        public static UnityEngine.Rendering.CompareFunction zTest;
        public static List<Vector3> drawn = new List<Vector3>();
        public static void DrawAAPolyLine(float width, params Vector3[] points) { drawn.AddRange(points); }
    }
    namespace SceneManagement
    {
        public class PrefabStage { public GameObject prefabContentsRoot; }
        public static class PrefabStageUtility
        {
            public static PrefabStage stage;
            public static PrefabStage GetCurrentPrefabStage() { return stage; }
        }
    }

    // Opens the scenes in scenes.json, takes the steps that it is given, and prints what the editor shows at each "look".
    static class SceneDriver
    {
        const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;
        static readonly JavaScriptSerializer json = new JavaScriptSerializer { MaxJsonLength = int.MaxValue };

        public class Thing
        {
            public string name = "", tag = "Untagged";
            public int layer = 0;
            public bool active = true;
            public Vector3 at = Vector3.zero, turn = Vector3.zero, scale = Vector3.one;
            public List<Dictionary<string, object>> components = new List<Dictionary<string, object>>();
            public List<Thing> below = new List<Thing>();
        }

        static GameObject Made(Thing thing)
        {
            var made = new GameObject(thing.name) { tag = thing.tag, layer = thing.layer, activeSelf = thing.active };
            made.transform.localPosition = thing.at;
            made.transform.localEulerAngles = thing.turn;
            made.transform.localScale = thing.scale;
            foreach (var values in thing.components)
            {
                var component = (Component)json.ConvertToType(values, Type.GetType("UnityEngine." + values["type"], true));
                component.gameObject = made;
                made.components.Add(component);
            }
            foreach (var each in thing.below)
                Made(each).transform.SetParent(made.transform, false);
            return made;
        }

        static void Paint(string pressed = null)
        {
            GUILayout.shown = new List<string>();
            GUILayout.pressed = pressed;
            EditorWindow.open.Send("OnGUI");
        }

        static object Look()
        {
            Paint();
            Handles.drawn = new List<Vector3>();
            SceneView.lastActiveSceneView.Paint();
            var areHandlesAsFound = Handles.zTest == 0 && Handles.color == new Color();
            return new { GUILayout.shown, Handles.drawn, SceneView.lastActiveSceneView.framed, Application.opened, areHandlesAsFound };
        }

        static void Wait()
        {
            for (Paint(); GUILayout.shown[0] == "Auditing..."; Paint())
            {
                System.Threading.Thread.Sleep(20);
                EditorApplication.update();
            }
        }

        static void Main(string[] steps)
        {
            foreach (var scene in json.Deserialize<List<Thing>>(File.ReadAllText("scenes.json")))
                SceneManager.scenes.Add(new Scene { name = scene.name, isLoaded = scene.active, roots = scene.below.Select(Made).ToArray() });
            var item = typeof(Gymgen.GymgenAuditWindow).GetMethods(Hidden).Single(each => each.IsDefined(typeof(MenuItem)));
            var looks = new List<object>();
            foreach (var step in steps.Select(each => each.Split(new[] { ':' }, 2)))
                switch (step[0])
                {
                    case "export": looks.Add(Gymgen.GymgenExporter.Export()); break;
                    case "prefab": SceneManagement.PrefabStageUtility.stage = new SceneManagement.PrefabStage { prefabContentsRoot = SceneManager.scenes[0].roots.Single(each => each.name == step[1]) }; break;
                    case "menu": item.Invoke(null, null); break;
                    case "path": EditorPrefs.SetString("gymgen.program", step[1]); break;
                    case "type": EditorGUILayout.typed = step[1]; Paint(); break;
                    case "press": Paint(step[1]); break;
                    case "wait": Wait(); break;
                    case "play": EditorApplication.isPlaying = !EditorApplication.isPlaying; break;
                    case "reload": EditorWindow.open.Send("OnDisable"); EditorWindow.open.Send("OnEnable"); break;
                    case "look": looks.Add(Look()); break;
                    default: throw new ArgumentException(step[0]);
                }
            Console.OutputEncoding = new System.Text.UTF8Encoding(false);
            Console.WriteLine(json.Serialize(new { looks, item.GetCustomAttribute<MenuItem>().menuItem }));
        }
    }
}
