// Stand-ins for the few Unity types that the Unity sample uses, so that it cannot drift from the library unnoticed.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum PrimitiveType { Sphere, Capsule, Cube }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public class MonoBehaviour { }

    public sealed class Transform
    {
        public Vector3 position { get; set; }
    }

    public sealed class GameObject
    {
        public static Dictionary<PrimitiveType, GameObject> Latest { get; } = new();

        public Transform transform { get; } = new();

        public bool activeSelf { get; private set; } = true;

        public static GameObject CreatePrimitive(PrimitiveType type) => Latest[type] = new GameObject();

        public void SetActive(bool value) => activeSelf = value;
    }

    public static class Time
    {
        public static float deltaTime => 0.05f;
    }

    public static class Debug
    {
        public static void Log(object message) => Console.Error.WriteLine(message);
    }
}
