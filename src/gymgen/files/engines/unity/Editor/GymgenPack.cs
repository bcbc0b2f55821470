// Written by gymgen. Finds the pack that these scripts belong to, wherever it has been moved.
// Each pack has an assembly of its own, so its assembly definition tells it from any other.
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Gymgen
{
    static class Pack
    {
        const string Definition = "/Editor/Gymgen.asmdef";
        static string found;

        // For the editor's own process. An import may run in another, which has only files: see Around.
        public static string Folder
        {
            get
            {
                if (found == null || !IsPack(found))
                    found = AssetDatabase.FindAssets("GymgenPack t:MonoScript")
                        .Select(guid => Around(AssetDatabase.GUIDToAssetPath(guid)))
                        .FirstOrDefault(folder => folder != null && IsOurs(folder));
                return found;
            }
        }

        public static string ManifestPath(string folder)
        {
            return folder + "/manifest.json";
        }

        static bool IsPack(string folder)
        {
            return File.Exists(folder + "/Editor/GymgenPack.cs");
        }

        // The pack that an asset is in, or null.
        public static string Around(string assetPath)
        {
            for (var end = assetPath.LastIndexOf('/'); end > 0; end = assetPath.LastIndexOf('/', end - 1))
                if (IsPack(assetPath.Substring(0, end)))
                    return assetPath.Substring(0, end);
            return null;
        }

        // Without its definition a pack's scripts join the game's own, which only one pack's can do.
        public static bool IsOurs(string folder)
        {
            var assembly = typeof(Pack).Assembly.GetName().Name;
            return File.Exists(folder + Definition)
                ? File.ReadAllText(folder + Definition).Contains('"' + assembly + '"')
                : !assembly.StartsWith("Gymgen.Pack");
        }

        public static Manifest Read(string folder)
        {
            return JsonUtility.FromJson<Manifest>(File.ReadAllText(ManifestPath(folder)));
        }

        public static Vector3 Point(float[] values, int index)
        {
            return new Vector3(values[3 * index], values[3 * index + 1], values[3 * index + 2]);
        }
    }
}
