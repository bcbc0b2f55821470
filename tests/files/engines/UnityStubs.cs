// Just enough of Unity's API to run a pack's scripts, and to print the colliders, materials and spawn that they make.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Web.Script.Serialization;

namespace UnityEngine
{
    public class Object { public string name; public HideFlags hideFlags; }
    public enum HideFlags { None, HideAndDontSave }
    public partial struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 up { get { return new Vector3(0, 1, 0); } }
        public static Vector3 operator +(Vector3 a, Vector3 b) { return new Vector3(a.x + b.x, a.y + b.y, a.z + b.z); }
        public static Vector3 operator -(Vector3 a, Vector3 b) { return a + b * -1; }
        public static Vector3 operator *(Vector3 a, float d) { return new Vector3(a.x * d, a.y * d, a.z * d); }
        public static Vector3 operator /(Vector3 a, float d) { return a * (1 / d); }
        public static Vector3 Max(Vector3 a, Vector3 b) { return new Vector3(Math.Max(a.x, b.x), Math.Max(a.y, b.y), Math.Max(a.z, b.z)); }
        public static Vector3 Min(Vector3 a, Vector3 b) { return Max(a * -1, b * -1) * -1; }
    }
    public struct Color
    {
        public float r, g, b;
        public Color(float r, float g, float b) { this.r = r; this.g = g; this.b = b; }
        public static Color white { get { return new Color(1, 1, 1); } }
        public static bool operator ==(Color a, Color b) { return a.Equals(b); }
        public static bool operator !=(Color a, Color b) { return !a.Equals(b); }
        public override bool Equals(object other) { return base.Equals(other); }
        public override int GetHashCode() { return 0; }
    }
    public partial class Component : Object { public GameObject gameObject; }
    public partial class Transform : Component
    {
        public Vector3 localPosition, localEulerAngles;
        public List<GameObject> below = new List<GameObject>();
        public Dictionary<string, GameObject> children = new Dictionary<string, GameObject>();
        public Transform Find(string n) { return children.ContainsKey(n) ? children[n].transform : null; }
        public void SetParent(Transform parent, bool worldPositionStays) { this.parent = parent; parent.below.Add(gameObject); }
    }
    public partial class GameObject : Object
    {
        public string tag = "Untagged";
        public Transform transform;
        public List<Component> components = new List<Component>();
        public GameObject source;
        public GameObject(string name) : this() { this.name = name; }
        public GameObject() { transform = new Transform { gameObject = this }; }
        public T AddComponent<T>() where T : Component, new() { var added = new T(); components.Add(added); return added; }
        public List<Type> types = new List<Type>();
        public Component AddComponent(Type componentType) { types.Add(componentType); return null; }
        public T GetComponent<T>() { return components.OfType<T>().FirstOrDefault(); }
        public T[] GetComponentsInChildren<T>(bool includeInactive)
        {
            var below = transform.children.Values.Concat(transform.below).Where(each => includeInactive || each.activeSelf);
            return GetComponents<T>().Concat(below.SelectMany(each => each.GetComponentsInChildren<T>(includeInactive))).ToArray();
        }
    }
    public partial class Mesh : Object { public Vector3[] vertices; public int[] triangles; }
    public partial class Collider : Component {}
    public class BoxCollider : Collider { public Vector3 center, size; }
    public class MeshCollider : Collider { public bool convex; public Mesh sharedMesh; }
    public class CharacterController : Collider { public Vector3 center; public float height, radius, skinWidth, stepOffset, slopeLimit; }
    public class Texture : Object {}
    public class Texture2D : Texture {}
    public class Shader : Object { public static Shader Find(string name) { return null; } }
    public class Material : Object
    {
        public Color color; public Texture mainTexture;
        public Material(Shader shader) {} public Material(Material source) {}
        public bool HasProperty(string name) { return false; } public void SetFloat(string name, float value) {}
    }
    public static class Debug
    {
        public static List<object> errors = new List<object>();
        public static void Log(object message, Object context) {} public static void LogError(object message) { errors.Add(message); }
    }
    public static partial class GUILayout { public static bool Button(string text) { return IsPressed(text); } }
    public struct Hash128
    {
        string text;
        public static Hash128 Compute(string data) { return new Hash128 { text = data }; }
        public override string ToString() { return text; }
    }
    public static class JsonUtility
    {
        public static string ToJson(object obj) { return new JavaScriptSerializer { MaxJsonLength = int.MaxValue }.Serialize(obj); }
        // Each model's import reads the manifest, and Mono's parser is slow.
        static Dictionary<string, object> parsed = new Dictionary<string, object>();
        public static T FromJson<T>(string json)
        {
            if (!parsed.ContainsKey(json))
                parsed[json] = new JavaScriptSerializer { MaxJsonLength = int.MaxValue }.Deserialize<T>(json);
            return (T)parsed[json];
        }
    }
    namespace AI { public class NavMeshAgent : Component { public float height, radius, speed; } }
    namespace Rendering
    {
        public class RenderPipelineAsset : Object { public Material defaultMaterial; }
        public static class GraphicsSettings { public static RenderPipelineAsset currentRenderPipeline; }
    }
    namespace SceneManagement
    {
        public partial struct Scene {}
        public partial class SceneManager { public static void MoveGameObjectToScene(GameObject go, Scene scene) {} public static bool SetActiveScene(Scene scene) { return true; } }
    }
}

namespace UnityEditor
{
    using UnityEngine;
    using UnityEngine.SceneManagement;

    public partial class MonoScript : Object { public Type GetClass() { return typeof(MonoScript); } }
    public class InitializeOnLoadMethodAttribute : Attribute {}
    public class Editor { public Object target; public static event Action<Editor> finishedDefaultHeaderGUI { add {} remove {} } }
    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode, EnteredPlayMode, ExitingPlayMode }
    public static partial class EditorApplication
    {
        public delegate void CallbackFunction();
        public static CallbackFunction delayCall;
        public static Action<PlayModeStateChange> playModeStateChanged;
        public static bool isPlaying, isPlayingOrWillChangePlaymode;
    }
    public static class SessionState
    {
        static Dictionary<string, bool> values = new Dictionary<string, bool>();
        public static bool GetBool(string key, bool defaultValue) { return values.ContainsKey(key) ? values[key] : defaultValue; }
        public static void SetBool(string key, bool value) { values[key] = value; }
    }
    public static class EditorUtility
    {
        public static GameObject made;
        public static GameObject CreateGameObjectWithHideFlags(string name, HideFlags flags) { return made = new GameObject(name); }
        public static void SetDirty(Object target) {}
    }
    public static class Undo { public static void RecordObject(Object objectToUndo, string name) {} }
    public class AssetImportContext { public void DependsOnSourceAsset(string path) {} public void AddObjectToAsset(string identifier, Object obj) {} public void LogImportError(string msg) { Debug.LogError(msg); } }
    public class AssetPostprocessor { public string assetPath; public AssetImportContext context = new AssetImportContext(); }
    public class AssetImporter : Object
    {
        public struct SourceAssetIdentifier { public string name; public SourceAssetIdentifier(Type type, string name) { this.name = name; } }
        public string userData;
        public static Dictionary<string, AssetImporter> importers = new Dictionary<string, AssetImporter>();
        public static AssetImporter GetAtPath(string path) { return importers.ContainsKey(path) ? importers[path] : null; }
        public Dictionary<SourceAssetIdentifier, Object> GetExternalObjectMap() { return null; }
        public void AddRemap(SourceAssetIdentifier identifier, Object externalObject) {} public void SaveAndReimport() {}
    }
    public enum ImportAssetOptions { ForceUpdate = 1, ForceSynchronousImport = 8 }
    public static partial class AssetDatabase
    {
        public static Dictionary<string, Object> assets = new Dictionary<string, Object>();
        public static bool IsValidFolder(string path) { return true; } public static string CreateFolder(string parentFolder, string newFolderName) { return null; }
        public static void StartAssetEditing() {} public static void StopAssetEditing() {} public static void CreateAsset(Object asset, string path) { assets[path] = asset; }
        public static string[] FindAssets(string filter) { return Directory.GetFiles("Assets", filter.Split(' ')[0] + ".cs", SearchOption.AllDirectories); }
        public static string GUIDToAssetPath(string guid) { return guid; }
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object
        {
            if (assetPath.EndsWith(".cs"))
                return File.Exists(assetPath) ? new MonoScript() as T : null;
            var isFlatTexture = File.Exists(assetPath + ".meta") && File.ReadAllText(assetPath + ".meta").Contains("textureShape: 1");
            return (isFlatTexture ? new Texture2D { name = assetPath } : assets.ContainsKey(assetPath) ? assets[assetPath] : null) as T;
        }

        // Like Unity, it makes a child for each "g" line, and finds the hook by its name.
        public static void ImportAsset(string path, ImportAssetOptions options)
        {
            var model = new GameObject(path);
            foreach (var line in File.ReadLines(path).Where(each => each.StartsWith("g ")))
                model.transform.children.Add(line.Substring(2), new GameObject());
            var hook = typeof(Gymgen.GymgenImporter).GetMethod("OnPostprocessModel", BindingFlags.NonPublic | BindingFlags.Instance);
            hook.Invoke(new Gymgen.GymgenImporter { assetPath = path }, new object[] { model });
            assets[path] = model;
        }
    }
    public static class PrefabUtility
    {
        public static Object InstantiatePrefab(Object asset, Scene destinationScene) { return asset; }
        public static Object InstantiatePrefab(Object asset, Transform parent)
        {
            var copy = new GameObject { source = (GameObject)asset };
            copy.transform.SetParent(parent, false);
            return copy;
        }
        public static bool isReadOnly;
        public static List<string> saved = new List<string>();
        public static GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath)
        {
            if (isReadOnly)
                return null;
            if (EditorApplication.isPlaying)
                Debug.LogError(assetPath + " was saved during Play.");
            saved.Add(assetPath);
            AssetDatabase.assets[assetPath] = instanceRoot;
            AssetImporter.importers[assetPath] = new AssetImporter();
            return instanceRoot;
        }
        public static void RecordPrefabInstancePropertyModifications(Object targetObject) {}
    }
    namespace SceneManagement
    {
        public enum NewSceneSetup { DefaultGameObjects } public enum NewSceneMode { Additive }
        public static class EditorSceneManager
        {
            public static Scene NewPreviewScene() { return new Scene(); } public static bool ClosePreviewScene(Scene scene) { return true; }
            public static Scene NewScene(NewSceneSetup setup, NewSceneMode mode) { return new Scene(); }
            public static bool SaveScene(Scene scene, string dstScenePath) { return !PrefabUtility.isReadOnly; } public static bool CloseScene(Scene scene, bool removeScene) { return true; }
        }
    }

    // Takes the editor through the steps that it is given, and prints the rooms of the level's prefab at each "look".
    static class PlayModeDriver
    {
        const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        const string Manifest = "Assets/Gym/manifest.json";

        static void ReloadDomain()
        {
            EditorApplication.delayCall = null;
            EditorApplication.playModeStateChanged = null;
            var scripts = typeof(Gymgen.Pack).Assembly.GetTypes().Where(type => type.Namespace == "Gymgen").ToArray();
            foreach (var field in scripts.SelectMany(type => type.GetFields(Statics)).Where(each => !each.IsLiteral && !each.IsInitOnly))
                field.SetValue(null, null);
            foreach (var method in scripts.SelectMany(type => type.GetMethods(Statics)).Where(each => each.IsDefined(typeof(InitializeOnLoadMethodAttribute), false)))
                method.Invoke(null, null);
        }

        static void Tick()
        {
            var due = EditorApplication.delayCall;
            EditorApplication.delayCall = null;
            if (due != null)
                due();
        }

        static void Change(PlayModeStateChange change)
        {
            var hasEntered = change == PlayModeStateChange.EnteredPlayMode;
            EditorApplication.isPlaying = hasEntered || change == PlayModeStateChange.ExitingPlayMode;
            EditorApplication.isPlayingOrWillChangePlaymode = hasEntered || change == PlayModeStateChange.ExitingEditMode;
            if (EditorApplication.playModeStateChanged != null)
                EditorApplication.playModeStateChanged(change);
        }

        static void Rebuild()
        {
            File.Copy("rebuilt.json", Manifest, true);
            var none = new string[0];
            typeof(Gymgen.GymgenImporter).GetMethod("OnPostprocessAllAssets", Statics).Invoke(null, new object[] { new[] { Manifest }, none, none, none });
        }

        static string[] Rooms()
        {
            var level = AssetDatabase.LoadAssetAtPath<GameObject>("Assets/Gym/Levels/plan.prefab");
            return level.transform.below.Select(each => each.name).Where(name => name.StartsWith("room_")).ToArray();
        }

        static void Main(string[] steps)
        {
            foreach (var path in Directory.GetFiles("Assets/Gym/kit", "*.obj"))
                AssetDatabase.ImportAsset(path, 0);
            ReloadDomain();
            Tick();
            // The scripts look on the disk for this one prefab, to tell whether they have ever run.
            Directory.CreateDirectory("Assets/Gym/Prefabs");
            File.WriteAllText("Assets/Gym/Prefabs/gym.prefab", "");
            var looks = new List<string[]>();
            foreach (var step in steps)
                switch (step)
                {
                    case "reload": ReloadDomain(); break;
                    case "tick": Tick(); break;
                    case "rebuild": Rebuild(); break;
                    case "lock": PrefabUtility.isReadOnly = true; break;
                    case "look": looks.Add(Rooms()); break;
                    default: Change((PlayModeStateChange)Enum.Parse(typeof(PlayModeStateChange), step)); break;
                }
            Console.WriteLine(new JavaScriptSerializer().Serialize(new { looks, Debug.errors }));
        }
    }

    static class Driver
    {
        static object Tree(GameObject each)
        {
            var at = each.transform;
            return new { each.name, model = each.source == null ? null : each.source.name, at = at.localPosition, yaw = at.localEulerAngles.y, below = at.below.Select(Tree) };
        }

        static void Main(string[] paths)
        {
            var seen = new Dictionary<string, object>();
            foreach (var path in paths)
            {
                AssetDatabase.ImportAsset(path, 0);
                var model = AssetDatabase.LoadAssetAtPath<GameObject>(path);
                seen[path] = model.transform.children.ToDictionary(each => each.Key, each => each.Value.components);
            }
            // As an earlier release left them: one white, and one that the user has coloured.
            AssetDatabase.CreateAsset(new Material((Shader)null) { color = Color.white }, "Assets/Gym/Materials/gym_floor.mat");
            AssetDatabase.CreateAsset(new Material((Shader)null) { color = new Color(1, 0, 0) }, "Assets/Gym/Materials/gym_pit.mat");
            Gymgen.GymgenAssets.MakeMissing();
            seen["materials"] = AssetDatabase.assets.Where(each => each.Value is Material).ToDictionary(each => Path.GetFileNameWithoutExtension(each.Key), each => each.Value);
            seen["errors"] = Debug.errors;
            if (File.Exists("Assets/Gym/manifest.json") && Gymgen.Pack.Read("Assets/Gym").levels.Length > 0)
            {
                Gymgen.GymgenAssets.MakeMissing();
                seen["levels"] = PrefabUtility.saved.Where(each => each.Contains("/Levels/")).Select(each => Tree((GameObject)AssetDatabase.assets[each]));
            }
            if (EditorUtility.made != null)
            {
                seen["spawn"] = EditorUtility.made.transform.localPosition;
                seen["scripts"] = AssetDatabase.LoadAssetAtPath<GameObject>("Assets/Gym/gym.obj").types.Count;
                var character = new GameObject();
                var controller = character.AddComponent<CharacterController>();
                controller.height = 2;
                controller.center = Vector3.up;
                Gymgen.GymgenProfileButton.Apply(Gymgen.Pack.Read(Gymgen.Pack.Folder).profile, character);
                seen["controller"] = controller;
            }
            Console.WriteLine(new JavaScriptSerializer { MaxJsonLength = int.MaxValue }.Serialize(seen));
        }
    }
}
