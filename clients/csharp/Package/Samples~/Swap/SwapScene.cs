// NOT RUN IN UNITY: this has been compiled only against declarations of the few Unity types that it uses.
// Put it on an empty object, start the server as the README says, give the token in the inspector, and press Play.
using Pineal;
using UnityEngine;

public sealed class SwapScene : MonoBehaviour
{
    public string url = "ws://127.0.0.1:7463/";
    public string token = "";

    private static readonly string[] House =
    {
        "......######",
        "......#....#",
        "...........#",
        "......#....#",
        "......######",
    };

    private Bridge bridge;

    private void Start()
    {
        bridge = new Bridge(url, token);
        bridge.Expose<Firefighter>("Firefighter")
            .Property("pos", it => Place(it.Shape), (it, to) => Move(it.Shape, to.AsPoint()))
            .Property("role", it => it.Role)
            .Property("tool", it => it.Tool);
        bridge.Expose<GameObject>("Door").Property("pos", it => Place(it)).Property("open", it => !it.activeSelf);
        bridge.Expose<GameObject>("Fire").Property("pos", it => Place(it)).Property("burning", it => it.activeSelf);

        bridge.On("chop", act => act.Arg<GameObject>("door").SetActive(false));
        bridge.On("spray", act => act.Arg<GameObject>("fire").SetActive(false));
        bridge.On("swap", act =>
        {
            var (me, mate) = (act.Me<Firefighter>(), act.Arg<Firefighter>("mate"));
            (me.Tool, mate.Tool) = (mate.Tool, me.Tool);
        });
        bridge.Said += speech => Debug.Log($"{speech.Agent}: {speech.Text}");

        bridge.SetLevel(House);
        bridge.Add("door", Make(PrimitiveType.Cube, 6.5, 2.5), kind: "Door");
        bridge.Add("fire", Make(PrimitiveType.Sphere, 9.5, 1.5), kind: "Fire");
        var ann = new Firefighter { Shape = Make(PrimitiveType.Capsule, 1.5, 0.5), Role = "opener", Tool = "hose" };
        var bob = new Firefighter { Shape = Make(PrimitiveType.Capsule, 1.5, 4.5), Role = "sprayer", Tool = "axe" };
        bridge.Add("ann", ann, mind: "crew");
        bridge.Add("bob", bob, mind: "crew", knows: new[] { "fire" });
    }

    private void Update()
    {
        // In lock-step, the world stands still in the frames in which the minds have not answered.
        if (bridge != null && (!bridge.Lockstep || bridge.Poll()))
        {
            bridge.Update(Time.deltaTime);
        }
    }

    private void OnDestroy() => bridge?.Dispose();

    // Seen from above, Pineal's y runs down the screen, and Unity's z runs up it.
    private static Point Place(GameObject shape) => new(shape.transform.position.x, -shape.transform.position.z);

    private static void Move(GameObject shape, Point to) =>
        shape.transform.position = new Vector3((float)to.X, shape.transform.position.y, (float)-to.Y);

    private static GameObject Make(PrimitiveType type, double x, double y)
    {
        var shape = GameObject.CreatePrimitive(type);
        Move(shape, new Point(x, y));
        return shape;
    }

    private sealed class Firefighter
    {
        public GameObject Shape;
        public string Role, Tool;
    }
}
