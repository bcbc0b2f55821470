// Written by gymgen. The parts of manifest.json that Unity needs, and their mapping into Unity's space.
// Nothing here calls the engine.
using System;
using System.Collections.Generic;

namespace Gymgen
{
#pragma warning disable 649 // JsonUtility fills the fields.
    [Serializable]
    class ManifestProfile
    {
        public string name;
        public float height, radius, skin, step_height, max_slope, run_speed;
    }

    [Serializable]
    class ManifestMaterial
    {
        public string id;
        public int[] srgb;
        public bool grid;
    }

    [Serializable]
    class ManifestCollider
    {
        public string shape, part;
        public float[] min, max, points;
        public int[] triangles;
    }

    [Serializable]
    class ManifestPiece
    {
        public string id;
        public string[] files;
        public ManifestCollider[] colliders;
    }

    [Serializable]
    class ManifestPlacement
    {
        public string id, station, piece;
        public float[] at;
        public int yaw;
        public ManifestCollider[] colliders;
    }

    [Serializable]
    class ManifestSpawn
    {
        public float[] at;
    }

    [Serializable]
    class ManifestGoal
    {
        public string id;
        public float[] at;
    }

    [Serializable]
    class ManifestLevel
    {
        public string id;
        public ManifestSpawn spawn;
        public ManifestGoal[] goals;
        public ManifestGoal[] markers = new ManifestGoal[0];
        public ManifestPlacement[] placements;
    }

    [Serializable]
    class Manifest
    {
        public const string GymModel = "gym.obj";

        public ManifestProfile profile;
        public ManifestMaterial[] materials;
        public ManifestPiece[] pieces;
        public ManifestSpawn spawn;
        public ManifestPlacement[] placements;
        public ManifestLevel[] levels = new ManifestLevel[0];

        // The named meshes in one model file. The path is relative to the pack.
        public IEnumerable<ManifestPlacement> MeshesIn(string model)
        {
            if (model == GymModel)
                return placements;
            var piece = Array.Find(pieces, each => Array.IndexOf(each.files, model) >= 0);
            if (piece == null)
                return new ManifestPlacement[0];
            return new[] { new ManifestPlacement { id = piece.id, at = new float[3], colliders = piece.colliders } };
        }

        // Turns and moves x, y, z triples as a placement says, then negates x, as Unity's OBJ importer does.
        public static float[] ToUnity(float[] points, float[] at, int yaw)
        {
            var result = new float[points.Length];
            for (var i = 0; i < points.Length; i += 3)
            {
                float x = points[i], z = points[i + 2];
                for (var turned = 0; turned < yaw; turned += 90)
                {
                    var before = x;
                    x = z;
                    z = -before;
                }
                result[i] = -(x + at[0]);
                result[i + 1] = points[i + 1] + at[1];
                result[i + 2] = z + at[2];
            }
            return result;
        }
    }
}
