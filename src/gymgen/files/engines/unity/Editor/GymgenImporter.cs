// Written by gymgen. Gives each of this pack's models its authored colliders as it is imported.
// They are part of the model, so every prefab and placed copy follows a rebuild by itself.
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Gymgen
{
    class GymgenImporter : AssetPostprocessor
    {
        void OnPostprocessModel(GameObject model)
        {
            var folder = Pack.Around(assetPath);
            if (folder == null || !Pack.IsOurs(folder))
                return;
            // Also while it is missing, so that the model is imported again once it is back.
            context.DependsOnSourceAsset(Pack.ManifestPath(folder));
            if (!File.Exists(Pack.ManifestPath(folder)))
            {
                context.LogImportError("gymgen: " + assetPath + " has no colliders, since " + Pack.ManifestPath(folder)
                    + " is missing. Restore it, or build the pack again.");
                return;
            }
            foreach (var mesh in Pack.Read(folder).MeshesIn(assetPath.Substring(folder.Length + 1)))
            {
                for (var i = 0; i < mesh.colliders.Length; i++)
                {
                    // A platform's collider goes on its own child. A file with one group may have its mesh on the root.
                    var part = mesh.colliders[i].part;
                    var child = model.transform.Find(string.IsNullOrEmpty(part) ? mesh.id : part);
                    AddCollider(child != null ? child.gameObject : model, mesh, i);
                }
            }
        }

        void AddCollider(GameObject owner, ManifestPlacement mesh, int index)
        {
            var collider = mesh.colliders[index];
            if (collider.shape == "box")
            {
                var corners = Manifest.ToUnity(collider.min.Concat(collider.max).ToArray(), mesh.at, mesh.yaw);
                Vector3 a = Pack.Point(corners, 0), b = Pack.Point(corners, 1);
                var box = owner.AddComponent<BoxCollider>();
                box.center = (a + b) / 2;
                box.size = Vector3.Max(a, b) - Vector3.Min(a, b);
                return;
            }
            var points = Manifest.ToUnity(collider.points, mesh.at, mesh.yaw);
            var hull = new Mesh();
            hull.name = mesh.id + "_hull_" + index;
            hull.vertices = Enumerable.Range(0, points.Length / 3).Select(i => Pack.Point(points, i)).ToArray();
            // Negating x turns the faces inside out, and this turns them back.
            hull.triangles = Enumerable.Reverse(collider.triangles).ToArray();
            context.AddObjectToAsset(hull.name, hull);
            var convex = owner.AddComponent<MeshCollider>();
            convex.convex = true;
            convex.sharedMesh = hull;
        }

        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            if (imported.Any(path => path == Pack.ManifestPath(Pack.Around(path))))
                GymgenAssets.OnRebuilt();
        }
    }
}
