// Written by gymgen. Lists the open scenes' colliders and markers as a .gymscene file. Nothing in them is changed.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Gymgen
{
    [Serializable]
    class SceneShape
    {
        public string type;
        public float[] size = { 1, 1, 1 };
        public float radius, height;
        public float[] points = { }, heights = { };
        public int[] triangles = { }, holes = { };
        public int columns = 2;
    }

    [Serializable]
    class SceneCollider
    {
        public int shape;
        public float[] matrix;
    }

    [Serializable]
    class SceneObject
    {
        public string name, body = "static";
        public int parent, layer = 1;
        public bool is_start;
        public float[] at;
        public string[] groups = { };
        public int[] scripts = { };
        public List<SceneCollider> colliders = new List<SceneCollider>();
    }

    [Serializable]
    class SceneFile
    {
        public int gymscene = 1;
        public bool is_left_handed = true;
        public List<SceneObject> objects = new List<SceneObject>();
        public List<SceneShape> shapes = new List<SceneShape>();
        public List<string> scripts = new List<string>(), warnings = new List<string>();
    }

    class GymgenExporter
    {
        const string Scenes = "gymgen-scenes"; // Beside Assets, where Unity imports nothing.
        const string NotInFileNames = @"[<>:""/\\|?*]"; // A quotation mark would also end gymgen's argument.
        const int MostTerrainSquares = 512; // Along a side. One terrain of twice as many is past gymgen's limit.
        static readonly string[] NoGroups = { "Untagged", "Default", "" };

        readonly SceneFile file = new SceneFile();
        readonly Dictionary<KeyValuePair<Mesh, bool>, int> meshShapes = new Dictionary<KeyValuePair<Mesh, bool>, int>();
        GameObject player;

        // Writes the file, and returns its path.
        public static string Export()
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            var roots = stage != null ? new[] { stage.prefabContentsRoot } : LoadedRoots();
            var name = stage != null ? stage.prefabContentsRoot.name : SceneManager.GetActiveScene().name;
            var exporter = new GymgenExporter { player = PlayerAmong(roots) };
            foreach (var root in roots)
                exporter.Add(root.transform, -1);
            Directory.CreateDirectory(Scenes);
            var stem = string.IsNullOrEmpty(name) ? "Untitled" : Regex.Replace(name, NotInFileNames, "_");
            var path = Path.GetFullPath(Path.Combine(Scenes, stem + ".gymscene"));
            File.WriteAllText(path, JsonUtility.ToJson(exporter.file));
            return path;
        }

        static GameObject[] LoadedRoots()
        {
            var scenes = Enumerable.Range(0, SceneManager.sceneCount).Select(i => SceneManager.GetSceneAt(i));
            return scenes.Where(scene => scene.isLoaded).SelectMany(scene => scene.GetRootGameObjects()).ToArray();
        }

        // The body that has the tag Player, or is under what has. Failing that, it is the only CharacterController.
        static GameObject PlayerAmong(GameObject[] roots)
        {
            var active = roots.Where(root => root.activeInHierarchy).ToArray();
            var all = active.SelectMany(root => root.GetComponentsInChildren<Transform>(false));
            var bodies = all.Where(each => each.gameObject.tag == "Player")
                .SelectMany(each => each.gameObject.GetComponentsInChildren<Collider>(false))
                .Where(each => !each.isTrigger).ToArray();
            if (bodies.Length > 0)
            {
                var rigidbody = bodies[0].attachedRigidbody;
                return rigidbody != null ? rigidbody.gameObject : bodies[0].gameObject;
            }
            var controllers = active.SelectMany(root => root.GetComponentsInChildren<CharacterController>(false));
            return controllers.Count() == 1 ? controllers.First().gameObject : null;
        }

        void Add(Transform node, int parent)
        {
            var owner = node.gameObject;
            if (!owner.activeInHierarchy || owner.tag == "EditorOnly" || node is RectTransform)
                return;
            var number = file.objects.Count;
            var record = new SceneObject { name = owner.name, parent = parent, at = Numbers(node.position) };
            record.is_start = owner == player;
            record.groups = new[] { owner.tag, LayerMask.LayerToName(owner.layer) }.Except(NoGroups).ToArray();
            record.scripts = ScriptsOf(owner);
            file.objects.Add(record);
            if (owner == player)
                return;
            var colliders = owner.GetComponents<Collider>().Where(each => each.enabled);
            foreach (var alike in colliders.GroupBy(each => new { body = BodyOf(each), isMet = IsMet(each) }))
            {
                var part = new SceneObject { name = "Collider", parent = number, at = record.at };
                part.body = alike.Key.body;
                part.layer = alike.Key.isMet ? 1 : 0;
                part.colliders.AddRange(alike.Select(Describe).Where(each => each != null));
                file.objects.Add(part);
            }
            for (var i = 0; i < node.childCount; i++)
                Add(node.GetChild(i), number);
        }

        // The game's own scripts. Those of packages, such as ProBuilder's, move nothing.
        int[] ScriptsOf(GameObject owner)
        {
            var scripts = owner.GetComponents<MonoBehaviour>().Where(each => each != null)
                .Select(each => MonoScript.FromMonoBehaviour(each));
            var texts = scripts.Where(each => each != null && AssetDatabase.GetAssetPath(each).StartsWith("Assets/"))
                .Select(each => each.text).ToArray();
            file.scripts.AddRange(texts.Except(file.scripts).ToArray());
            return texts.Select(text => file.scripts.IndexOf(text)).ToArray();
        }

        static string BodyOf(Collider collider)
        {
            var body = collider.attachedRigidbody;
            if (collider.isTrigger)
                return "trigger";
            if (collider is CharacterController || (body != null && !body.isKinematic))
                return "loose";
            return body != null || collider.GetComponentInParent<Animator>() != null ? "moving" : "static";
        }

        bool IsMet(Collider collider)
        {
            var layer = player != null ? player.layer : 0;
#if UNITY_2022_2_OR_NEWER
            if ((collider.excludeLayers.value >> layer & 1) != 0)
                return false;
            if ((collider.includeLayers.value >> layer & 1) != 0)
                return true;
#endif
            return !Physics.GetIgnoreLayerCollision(layer, collider.gameObject.layer);
        }

        SceneCollider Describe(Collider collider)
        {
            var node = collider.transform;
            var box = collider as BoxCollider;
            var ball = collider as SphereCollider;
            var capsule = collider as CapsuleCollider;
            var mesh = collider as MeshCollider;
            var terrain = collider as TerrainCollider;
            if (box != null)
                return Placed(Numbered(new SceneShape { type = "box", size = Numbers(box.size) }), node, box.center);
            if (ball != null)
            {
                var radius = ball.radius * Numbers(node.lossyScale).Max(each => Math.Abs(each));
                return Rounded(new SceneShape { type = "sphere", radius = radius }, node, ball.center, 1);
            }
            if (capsule != null)
                return Rounded(ShapeOf(capsule), node, capsule.center, capsule.direction);
            if (mesh != null && mesh.sharedMesh != null && mesh.sharedMesh.vertexCount > 0)
                return Placed(NumberOf(mesh), node, Vector3.zero);
            if (terrain != null && terrain.terrainData != null)
                return Ground(terrain);
            return null;
        }

        static SceneShape ShapeOf(CapsuleCollider capsule)
        {
            var scales = Numbers(capsule.transform.lossyScale).Select(each => Math.Abs(each)).ToArray();
            var radius = capsule.radius * scales.Where((each, axis) => axis != capsule.direction).Max();
            var height = Math.Max(capsule.height * scales[capsule.direction], 2 * radius);
            return new SceneShape { type = "capsule", radius = radius, height = height };
        }

        int NumberOf(MeshCollider collider)
        {
            var mesh = collider.sharedMesh;
            var key = new KeyValuePair<Mesh, bool>(mesh, collider.convex);
            if (!meshShapes.ContainsKey(key))
            {
                var shape = new SceneShape { type = collider.convex ? "convex" : "mesh", triangles = mesh.triangles };
                shape.points = mesh.vertices.SelectMany(Numbers).ToArray();
                meshShapes[key] = Numbered(shape);
            }
            return meshShapes[key];
        }

        // A terrain takes no turn and no scale from its object.
        SceneCollider Ground(TerrainCollider collider)
        {
            var data = collider.terrainData;
            var heights = data.GetHeights(0, 0, data.heightmapResolution, data.heightmapResolution);
            var isSolid = data.GetHoles(0, 0, data.holesResolution, data.holesResolution);
            var stride = Math.Max(1, (data.heightmapResolution - 1) / MostTerrainSquares);
            var squares = (data.heightmapResolution - 1) / stride;
            var shape = new SceneShape { type = "heights", columns = squares + 1 };
            shape.heights = Enumerable.Range(0, shape.columns * shape.columns)
                .Select(i => heights[i / shape.columns * stride, i % shape.columns * stride]).ToArray();
            shape.holes = Enumerable.Range(0, squares * squares)
                .Where(i => !isSolid[i / squares * stride, i % squares * stride]).ToArray();
            var name = collider.gameObject.name;
            if (stride > 1)
                file.warnings.Add("Only one height in " + stride + " of the terrain " + name + " was read, each way.");
            if (data.treeInstanceCount > 0)
                file.warnings.Add("The trees of the terrain " + name + " are left out.");
            var square = data.size / squares;
            var axes = new[] { Vector3.right * square.x, Vector3.up * data.size.y, Vector3.forward * square.z };
            return At(Numbered(shape), axes, collider.transform.position);
        }

        static SceneCollider Placed(int shape, Transform node, Vector3 centre)
        {
            var axes = new[] { Vector3.right, Vector3.up, Vector3.forward }.Select(axis => node.TransformVector(axis));
            return At(shape, axes, node.TransformPoint(centre));
        }

        // A round shape has its scale in its sizes. Its own y lies along the given axis of its object.
        SceneCollider Rounded(SceneShape shape, Transform node, Vector3 centre, int direction)
        {
            var axes = new[] { node.right, node.up, node.forward };
            var turned = new[] { axes[(direction + 2) % 3], axes[direction], axes[(direction + 1) % 3] };
            return At(Numbered(shape), turned, node.TransformPoint(centre));
        }

        static SceneCollider At(int shape, IEnumerable<Vector3> axes, Vector3 origin)
        {
            var matrix = axes.Concat(new[] { origin }).SelectMany(Numbers).ToArray();
            return new SceneCollider { shape = shape, matrix = matrix };
        }

        int Numbered(SceneShape shape)
        {
            file.shapes.Add(shape);
            return file.shapes.Count - 1;
        }

        static float[] Numbers(Vector3 vector)
        {
            return new[] { vector.x, vector.y, vector.z };
        }
    }
}
