// Written by gymgen. A button in the Inspector that makes a character's controller match the profile.
// It is not a menu item, since two packs could not both have the same one.
using System.IO;
using UnityEditor;
using UnityEngine;

namespace Gymgen
{
    static class GymgenProfileButton
    {
        [InitializeOnLoadMethod]
        static void OnLoad()
        {
            Editor.finishedDefaultHeaderGUI += Draw;
        }

        static void Draw(Editor editor)
        {
            var character = editor.target as GameObject;
            if (character == null || !IsCharacter(character) || !File.Exists(Pack.ManifestPath(Pack.Folder)))
                return;
            if (GUILayout.Button("Apply gymgen profile from " + Pack.Folder))
                Apply(Pack.Read(Pack.Folder).profile, character);
        }

        static bool IsCharacter(GameObject character)
        {
#if GYMGEN_NAVIGATION
            if (character.GetComponent<UnityEngine.AI.NavMeshAgent>() != null)
                return true;
#endif
            return character.GetComponent<CharacterController>() != null;
        }

        public static void Apply(ManifestProfile profile, GameObject character)
        {
            var controller = character.GetComponent<CharacterController>();
            if (controller != null)
            {
                Undo.RecordObject(controller, "Apply gymgen profile");
                // The feet stay where they are, wherever the character's pivot is.
                controller.center += Vector3.up * ((profile.height - controller.height) / 2);
                controller.stepOffset = 0; // Unity rejects a step above the height, even for a moment.
                controller.height = profile.height;
                controller.radius = profile.radius;
                controller.skinWidth = profile.skin;
                controller.stepOffset = profile.step_height;
                controller.slopeLimit = profile.max_slope;
                PrefabUtility.RecordPrefabInstancePropertyModifications(controller);
            }
#if GYMGEN_NAVIGATION
            var agent = character.GetComponent<UnityEngine.AI.NavMeshAgent>();
            if (agent != null)
            {
                Undo.RecordObject(agent, "Apply gymgen profile");
                agent.height = profile.height;
                agent.radius = profile.radius;
                agent.speed = profile.run_speed;
                PrefabUtility.RecordPrefabInstancePropertyModifications(agent);
                Debug.Log("gymgen: the bake has its own agent settings, in Window > AI > Navigation. Give them height "
                    + profile.height + ", radius " + profile.radius + ", step " + profile.step_height
                    + " and slope " + profile.max_slope + ".", character);
            }
#endif
        }
    }
}
