// Written by gymgen. Makes the pack's materials, prefabs and scene.
// Each is made once and then belongs to you: a rebuild changes only the models that they are built on.
using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.SceneManagement;

namespace Gymgen
{
    static class GymgenAssets
    {
        const float SpawnClearance = 0.05f;

        // SessionState outlasts a domain reload, as a static field does not, and is empty when the editor opens.
        static bool IsUpToDate
        {
            get { return SessionState.GetBool(typeof(GymgenAssets).Assembly.FullName, false); }
            set { SessionState.SetBool(typeof(GymgenAssets).Assembly.FullName, value); }
        }

        // The first import, or a rebuild's, can finish before this script has been compiled.
        [InitializeOnLoadMethod]
        static void OnLoad()
        {
            EditorApplication.delayCall += CatchUp;
            EditorApplication.playModeStateChanged += OnPlayModeChanged;
        }

        static void OnPlayModeChanged(PlayModeStateChange change)
        {
            if (change == PlayModeStateChange.EnteredEditMode)
                EditorApplication.delayCall += CatchUp;
        }

        public static void OnRebuilt()
        {
            IsUpToDate = false;
            // Assets cannot safely be made while an import is under way.
            EditorApplication.delayCall += CatchUp;
        }

        static void CatchUp()
        {
            // Only the first is true on the way out of Play, and only the second on the way in.
            if (EditorApplication.isPlaying || EditorApplication.isPlayingOrWillChangePlaymode)
                return;
            if (IsUpToDate && File.Exists(Pack.Folder + "/Prefabs/gym.prefab"))
                return;
            MakeMissing();
            IsUpToDate = true;
        }

        public static void MakeMissing()
        {
            if (!File.Exists(Pack.ManifestPath(Pack.Folder)))
                return;
            var manifest = Pack.Read(Pack.Folder);
            foreach (var folder in new[] { "Materials", "Prefabs" })
                if (!AssetDatabase.IsValidFolder(Pack.Folder + "/" + folder))
                    AssetDatabase.CreateFolder(Pack.Folder, folder);
            var materials = manifest.materials.Select(SharedMaterial).ToArray();
            var models = manifest.pieces.Select(piece => piece.files[0]).Concat(new[] { Manifest.GymModel }).ToArray();

            AssetDatabase.StartAssetEditing();
            try
            {
                foreach (var model in models)
                    UseMaterials(Pack.Folder + "/" + model, materials);
            }
            finally
            {
                AssetDatabase.StopAssetEditing();
            }
            foreach (var model in models)
            {
                CheckColliders(model, manifest);
                MakePrefab(model, manifest);
            }
            MakeScene(Pack.Folder + "/Gym.unity", Pack.Folder + "/Prefabs/gym.prefab");
            foreach (var level in manifest.levels)
                GymgenLevels.Follow(level, manifest.profile);
        }

        static int CollidersIn(string path)
        {
            var model = AssetDatabase.LoadAssetAtPath<GameObject>(path);
            return model == null ? 0 : model.GetComponentsInChildren<Collider>(true).Length;
        }

        static void CheckColliders(string model, Manifest manifest)
        {
            var path = Pack.Folder + "/" + model;
            var wanted = manifest.MeshesIn(model).Sum(mesh => mesh.colliders.Length);
            if (!File.Exists(path) || CollidersIn(path) >= wanted)
                return;
            AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate | ImportAssetOptions.ForceSynchronousImport);
            if (CollidersIn(path) < wanted)
                Debug.LogError("gymgen: " + path + " has " + CollidersIn(path) + " of its " + wanted + " colliders, so a "
                    + "character may fall through it. Mend any error above, then right-click the pack and choose Reimport.");
        }

        // The texture carries the colour. Without one, the material does, so that a tier can always be told.
        static void Paint(Material material, ManifestMaterial source)
        {
            var texture = AssetDatabase.LoadAssetAtPath<Texture2D>(Pack.Folder + "/textures/" + source.id + ".png");
            material.mainTexture = texture;
            material.color = texture != null ? Color.white : ColourOf(source);
        }

        static Color ColourOf(ManifestMaterial source)
        {
            return new Color(source.srgb[0] / 255f, source.srgb[1] / 255f, source.srgb[2] / 255f);
        }

        static Material SharedMaterial(ManifestMaterial source)
        {
            var path = Pack.Folder + "/Materials/" + source.id + ".mat";
            var material = AssetDatabase.LoadAssetAtPath<Material>(path);
            if (material != null)
            {
                // One that was made while its texture could not be loaded, and that the user has not coloured since.
                var isBare = material.color == Color.white || material.color == ColourOf(source);
                if (source.grid && material.mainTexture == null && isBare)
                {
                    Paint(material, source);
                    EditorUtility.SetDirty(material);
                }
                return material;
            }
            // The project's own lit shader: the built-in one is pink under URP and HDRP.
            var pipeline = GraphicsSettings.currentRenderPipeline;
            material = pipeline != null ? new Material(pipeline.defaultMaterial) : new Material(Shader.Find("Standard"));
            Paint(material, source);
            foreach (var smoothness in new[] { "_Smoothness", "_Glossiness" })
                if (material.HasProperty(smoothness))
                    material.SetFloat(smoothness, 0.1f);
            AssetDatabase.CreateAsset(material, path);
            return material;
        }

        // A material that the user has already remapped is left alone.
        static void UseMaterials(string modelPath, Material[] materials)
        {
            var importer = AssetImporter.GetAtPath(modelPath);
            if (importer == null)
                return;
            var remapped = importer.GetExternalObjectMap().Keys.Select(key => key.name).ToArray();
            var missing = materials.Where(material => !remapped.Contains(material.name)).ToArray();
            foreach (var material in missing)
                importer.AddRemap(new AssetImporter.SourceAssetIdentifier(typeof(Material), material.name), material);
            if (missing.Length > 0)
                importer.SaveAndReimport();
        }

        // Made hidden, so that it is never in the user's own scene.
        public static GameObject AddEmpty(GameObject parent, string name)
        {
            var made = EditorUtility.CreateGameObjectWithHideFlags(name, HideFlags.HideAndDontSave);
            made.transform.SetParent(parent.transform, false);
            made.hideFlags = HideFlags.None;
            return made;
        }

        public static Vector3 Place(float[] at)
        {
            return Pack.Point(Manifest.ToUnity(new float[3], at, 0), 0);
        }

        public static void AddSpawn(GameObject parent, ManifestSpawn at, ManifestProfile profile)
        {
            var spawn = AddEmpty(parent, "Spawn");
            // A new CharacterController is 2 m tall, and centred on its object. Any other drops to the floor.
            var lift = Math.Max(profile.height, 2) / 2 + profile.skin + SpawnClearance;
            spawn.transform.localPosition = Place(at.at) + Vector3.up * lift;
            spawn.tag = "Respawn";
        }

        static void MakePrefab(string model, Manifest manifest)
        {
            var path = Pack.Folder + "/Prefabs/" + Path.GetFileNameWithoutExtension(model) + ".prefab";
            var source = AssetDatabase.LoadAssetAtPath<GameObject>(Pack.Folder + "/" + model);
            if (source == null || File.Exists(path))
                return;
            // A scene of its own, so that the user's is not marked as changed.
            var workshop = EditorSceneManager.NewPreviewScene();
            try
            {
                var instance = (GameObject)PrefabUtility.InstantiatePrefab(source, workshop);
                if (model == Manifest.GymModel)
                {
                    AddSpawn(instance, manifest.spawn, manifest.profile);
                    // By its script, since each pack has a class of its own.
                    var recorder = AssetDatabase.LoadAssetAtPath<MonoScript>(Pack.Folder + "/Runtime/GymgenRecorder.cs");
                    if (recorder != null && recorder.GetClass() != null)
                        instance.AddComponent(recorder.GetClass());
                }
                SavePrefab(instance, path);
            }
            finally
            {
                EditorSceneManager.ClosePreviewScene(workshop);
            }
        }

        public static bool SavePrefab(GameObject root, string path)
        {
            var wasSaved = PrefabUtility.SaveAsPrefabAsset(root, path) != null;
            if (!wasSaved)
                ReportUnsaved(path);
            return wasSaved;
        }

        static void ReportUnsaved(string path)
        {
            Debug.LogError("gymgen: " + path + " could not be saved. Check that it can be written, then right-click "
                + "the pack and choose Reimport.");
        }

        public static void MakeScene(string path, string prefabPath)
        {
            var prefab = AssetDatabase.LoadAssetAtPath<GameObject>(prefabPath);
            if (prefab == null || File.Exists(path))
                return;
            var active = SceneManager.GetActiveScene();
            try
            {
                var scene = EditorSceneManager.NewScene(NewSceneSetup.DefaultGameObjects, NewSceneMode.Additive);
                PrefabUtility.InstantiatePrefab(prefab, scene);
                var wasSaved = EditorSceneManager.SaveScene(scene, path);
                SceneManager.SetActiveScene(active);
                EditorSceneManager.CloseScene(scene, true);
                if (wasSaved)
                    Debug.Log("gymgen: " + path + " is ready.", prefab);
                else
                    ReportUnsaved(path);
            }
            catch (InvalidOperationException)
            {
                // Unity adds no scene beside one that has never been saved.
                Debug.Log("gymgen: drag " + prefabPath + " into this scene, at the origin.", prefab);
            }
        }
    }
}
