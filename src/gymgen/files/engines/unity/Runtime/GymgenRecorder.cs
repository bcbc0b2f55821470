// Written by gymgen. Logs the player's feet and height while you play in the editor, for: gymgen measure gymgen-recordings
// It changes nothing, and is empty in a built game. Untick it on the gym to stop recording.
using UnityEngine;
#if UNITY_EDITOR
using System;
using System.IO;
using System.Linq;
#endif

namespace Gymgen
{
    public class GymgenRecorder : MonoBehaviour
    {
        [Tooltip("Leave it empty for the one tagged Player, or else the first CharacterController.")]
        public Collider player;
#if UNITY_EDITOR
        StreamWriter file;

        // A rigid body's last step is in place by the next FixedUpdate. Anything else may move on any frame.
        bool IsStepped { get { return player != null && player.attachedRigidbody != null && !player.attachedRigidbody.isKinematic; } }

        void FixedUpdate()
        {
            if (IsStepped)
                Record(Time.fixedTimeAsDouble, player.attachedRigidbody.position - player.attachedRigidbody.transform.position);
        }

        void LateUpdate()
        {
            if (player == null && Time.frameCount % 10 == 1)
                player = FindPlayer();
            if (player != null && !IsStepped)
                Record(Time.timeAsDouble, Vector3.zero);
        }

        static Collider FindPlayer()
        {
            var tagged = GameObject.FindGameObjectsWithTag("Player").SelectMany(each => each.GetComponentsInChildren<Collider>(false));
            var all = Resources.FindObjectsOfTypeAll<Collider>().Where(each => each.gameObject.activeInHierarchy && each.gameObject.scene.IsValid());
            var likely = all.Where(each => each is CharacterController || (each is CapsuleCollider && each.attachedRigidbody != null));
            return tagged.OrderBy(each => !(each is CharacterController)).Concat(likely).FirstOrDefault(each => each.enabled && !each.isTrigger);
        }

        // `lag` is how far the body is ahead of its transform, which interpolation holds back.
        void Record(double seconds, Vector3 lag)
        {
            var controller = player as CharacterController;
            var capsule = player as CapsuleCollider;
            var scale = player.transform.lossyScale;
            var height = controller != null ? controller.height * scale.y : capsule != null ? capsule.height * scale.y : player.bounds.size.y;
            var radius = controller != null ? controller.radius * scale.x : capsule != null ? capsule.radius * scale.x : player.bounds.size.x / 2;
            if (controller != null || capsule != null)
                height = Math.Max(height, 2 * radius); // However low it is set, a capsule is no lower than a ball.
            var middle = controller != null ? player.transform.TransformPoint(controller.center)
                : capsule != null ? player.transform.TransformPoint(capsule.center) + lag : player.bounds.center;
            // A controller hovers by its skin.
            var feet = transform.InverseTransformPoint(middle - Vector3.up * (height / 2 + (controller != null ? controller.skinWidth : 0)));
            if (file == null)
                Open(height, radius, controller);
            var grounded = controller != null && controller.isGrounded ? 1 : 0;
            // Unity negates x when it imports the gym.
            Write($"{seconds:F5},{-feet.x:F5},{feet.y:F5},{feet.z:F5},{grounded},{height:F4}");
        }

        // Beside Assets, where Unity imports nothing.
        void Open(float height, float radius, CharacterController controller)
        {
            var folder = Directory.CreateDirectory(Path.Combine(Application.dataPath, "..", "gymgen-recordings")).FullName;
            var path = Path.Combine(folder, FormattableString.Invariant($"{DateTime.Now:yyyy-MM-ddTHH-mm-ss-fff}.csv"));
            file = new StreamWriter(path) { NewLine = "\n" };
            Write($"# gymgen recording\n# shape = {(player is BoxCollider ? "box" : "capsule")}\n# height = {height:F4}\n# radius = {radius:F4}");
            if (controller != null)
                Write($"# skin = {controller.skinWidth:F4}\n# step_height = {controller.stepOffset:F4}\n# max_slope = {Math.Min(controller.slopeLimit, 89):F2}");
            Write($"t,x,y,z,grounded,body_height");
            Debug.Log("gymgen: recording " + player.name + " to " + path, player);
        }

        // With decimal points, whatever the computer's language.
        void Write(FormattableString line)
        {
            file.WriteLine(FormattableString.Invariant(line));
        }

        void OnDisable()
        {
            if (file != null)
                file.Dispose();
            file = null;
        }
#endif
    }
}
