// Just enough of Unity's API to run the recorder beside a controller that runs along -X, jumps and crouches, in a German locale.
using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public class Object { public string name = "Player"; }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) {} }
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 up { get { return new Vector3(0, 1, 0); } }
        public static Vector3 zero { get { return new Vector3(); } }
        public static Vector3 operator +(Vector3 a, Vector3 b) { return new Vector3(a.x + b.x, a.y + b.y, a.z + b.z); }
        public static Vector3 operator -(Vector3 a, Vector3 b) { return a + b * -1; }
        public static Vector3 operator *(Vector3 a, float d) { return new Vector3(a.x * d, a.y * d, a.z * d); }
    }
    public struct Bounds { public Vector3 center, size; }
    public class Transform
    {
        public Vector3 position, lossyScale = new Vector3(1, 1, 1);
        public Vector3 TransformPoint(Vector3 point) { return point + position; }
        public Vector3 InverseTransformPoint(Vector3 point) { return point - position; }
    }
    public struct Scene { public bool IsValid() { return true; } }
    public class GameObject : Object
    {
        public bool activeInHierarchy = true; public Scene scene;
        public static GameObject[] FindGameObjectsWithTag(string tag) { return new GameObject[0]; }
        public T[] GetComponentsInChildren<T>(bool includeInactive) { return new T[0]; }
    }
    public class Component : Object { public GameObject gameObject = new GameObject(); public Transform transform = new Transform(); }
    public class MonoBehaviour : Component {}
    public class Rigidbody : Component { public bool isKinematic; public Vector3 position; }
    public class Collider : Component { public bool enabled = true, isTrigger; public Rigidbody attachedRigidbody; public Bounds bounds; }
    public class BoxCollider : Collider {}
    public class CapsuleCollider : Collider { public Vector3 center; public float height, radius; }
    public class CharacterController : Collider { public Vector3 center; public bool isGrounded; public float height, radius, skinWidth, stepOffset, slopeLimit; }
    public static class Resources { public static Collider[] all; public static T[] FindObjectsOfTypeAll<T>() { return all.OfType<T>().ToArray(); } }
    public static class Time { public static double timeAsDouble, fixedTimeAsDouble; public static int frameCount; }
    public static class Application { public static string dataPath = "Assets"; }
    public static class Debug { public static void Log(object message, Object context) {} }

    static class Driver
    {
        static void Send(object target, string message)
        {
            var method = target.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance);
            if (method != null)
                method.Invoke(target, null);
        }

        static void Main()
        {
            CultureInfo.CurrentCulture = new CultureInfo("de-DE");
            var player = new CharacterController { height = 1.7f, radius = 0.35f, skinWidth = 0.05f, stepOffset = 0.25f, slopeLimit = 50 };
            Resources.all = new Collider[] { new BoxCollider(), player };
            var recorder = new Gymgen.GymgenRecorder();
            recorder.transform.position = new Vector3(0, 10, 0);
            var random = new Random(0);
            float x = 0, y = 0, rising = 0;
            for (Time.frameCount = 1; Time.frameCount < 2190; Time.frameCount++)
            {
                var dt = (float)(0.008 + 0.003 * random.NextDouble());
                Time.timeAsDouble += dt;
                rising = player.isGrounded ? (Time.frameCount % 200 == 0 ? 6 : 0) : rising - 15 * dt;
                x -= 4 * dt;
                y = Math.Max(0, y + rising * dt);
                player.isGrounded = y == 0;
                player.height = Time.frameCount > 2120 ? 1.1f : 1.7f;
                player.transform.position = new Vector3(x, 10 + y + player.height / 2 + 0.05f, 0);
                Send(recorder, "FixedUpdate");
                Send(recorder, "LateUpdate");
            }
            Send(recorder, "OnDisable");
        }
    }
}
