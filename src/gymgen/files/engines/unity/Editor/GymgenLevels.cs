// Written by gymgen. Makes each level a prefab of the kit's prefabs, grouped by room.
// That prefab is made again whenever its level changes. The scene around it is made once, and then belongs to you.
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Gymgen
{
    static class GymgenLevels
    {
        public static void Follow(ManifestLevel level, ManifestProfile profile)
        {
            if (!AssetDatabase.IsValidFolder(Pack.Folder + "/Levels"))
                AssetDatabase.CreateFolder(Pack.Folder, "Levels");
            var stem = Pack.Folder + "/Levels/" + level.id;
            var path = stem + ".prefab";
            var digest = Hash128.Compute(JsonUtility.ToJson(level)).ToString();
            var earlier = AssetImporter.GetAtPath(path);
            if ((earlier == null || earlier.userData != digest) && MakePrefab(level, profile, path))
            {
                var importer = AssetImporter.GetAtPath(path);
                importer.userData = digest;
                importer.SaveAndReimport();
            }
            GymgenAssets.MakeScene(stem + ".unity", path);
        }

        static GameObject KitPrefab(string id)
        {
            return AssetDatabase.LoadAssetAtPath<GameObject>(Pack.Folder + "/Prefabs/" + id + ".prefab");
        }

        static bool MakePrefab(ManifestLevel level, ManifestProfile profile, string path)
        {
            var missing = level.placements.FirstOrDefault(each => KitPrefab(each.piece) == null);
            if (missing != null)
            {
                Debug.LogError("gymgen: " + path + " is not up to date, since the kit has no prefab " + missing.piece
                    + ". Right-click the pack and choose Reimport.");
                return false;
            }
            var workshop = EditorSceneManager.NewPreviewScene();
            try
            {
                var root = new GameObject(level.id);
                SceneManager.MoveGameObjectToScene(root, workshop);
                foreach (var group in level.placements.GroupBy(each => each.station))
                {
                    var parent = GymgenAssets.AddEmpty(root, group.Key);
                    foreach (var placement in group)
                        AddPiece(parent, placement);
                }
                foreach (var marker in level.goals.Concat(level.markers))
                    GymgenAssets.AddEmpty(root, marker.id).transform.localPosition = GymgenAssets.Place(marker.at);
                GymgenAssets.AddSpawn(root, level.spawn, profile);
                // Unity matches objects by name, so what a scene has changed in them is kept.
                return GymgenAssets.SavePrefab(root, path);
            }
            finally
            {
                EditorSceneManager.ClosePreviewScene(workshop);
            }
        }

        static void AddPiece(GameObject parent, ManifestPlacement placement)
        {
            var piece = (GameObject)PrefabUtility.InstantiatePrefab(KitPrefab(placement.piece), parent.transform);
            piece.name = placement.id;
            piece.transform.localPosition = GymgenAssets.Place(placement.at);
            // Negating x reverses a turn.
            piece.transform.localEulerAngles = new Vector3(0, -placement.yaw, 0);
        }
    }
}
