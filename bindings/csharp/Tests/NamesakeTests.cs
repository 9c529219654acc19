using System.Reflection;

internal class NamesakeTests : Fixture
{
    private static class Game
    {
        public struct Door { public int Width; }
        public class Sign { public string Text = ""; }
    }

    private static class Mod
    {
        public struct Door { public int Width; }
        public class Sign { public string Text = ""; }
    }

    private class Both { public Game.Sign Ours = new(); public Mod.Sign Theirs = new(); }

    private struct House { public Mod.Door Door; }

    private static void Clash(ErrorCode code, string name, Action call) =>
        Contains($"NamesakeTests+Game+{name} and NamesakeTests+Mod+{name}", Fails(code, call).Message);

    public void TwoTypesOfOneNameAreRefused()
    {
        Clash(ErrorCode.Conflict, "Sign", Types.Define<Both>);
        Types.Define<Game.Door>();
        Types.Define<Game.Sign>();
        using TypeRegistry sameRegistry = Scene.GetTypes();
        Clash(ErrorCode.Conflict, "Door", sameRegistry.Define<Mod.Door>);
        Clash(ErrorCode.Conflict, "Door", Types.Define<House>);
        Clash(ErrorCode.Conflict, "Sign", Types.Define<Mod.Sign>);

        SceneComponent door = First.Add<Game.Door>(), sign = First.Add<Game.Sign>();
        Clash(ErrorCode.WrongType, "Door", () => door.Get<Mod.Door>());
        Clash(ErrorCode.WrongType, "Door", () => First.Add<Mod.Door>());
        Clash(ErrorCode.WrongType, "Door", () => First.GetComponent<Mod.Door>());
        Clash(ErrorCode.WrongType, "Door", () => Types.IdOf<Mod.Door>());
        Clash(ErrorCode.WrongType, "Sign", () => sign.Set(new Mod.Sign()));

        using var other = new TypeRegistry();
        other.Define<Mod.Door>();
        True(other.Find("Door") != null);
    }

    public void AChangeOnPurposeHandsTheNameOver()
    {
        Types.Define<Game.Door>();
        Types.Define<Game.Sign>();
        First.Add(new Game.Door { Width = 4 });
        First.Add(new Game.Sign { Text = "Inn" });
        Types.Redefine<Mod.Door>();
        using var change = new Reinstancer(Types);
        change.AddType("Sign");
        change.Collect();
        change.Define<Mod.Sign>();
        change.Run(dryRun: true);
        Clash(ErrorCode.WrongType, "Sign", () => First.Get<Mod.Sign>());
        change.Run();
        Equal((4, "Inn"), (First.Get<Mod.Door>().Width, First.Get<Mod.Sign>().Text));
    }

    public void TheSameTypeFromANewAssemblyIsNoNamesake()
    {
        Types.Define<Game.Sign>();
        SceneComponent sign = First.Add(new Game.Sign { Text = "Inn" });
        byte[] image = File.ReadAllBytes(typeof(Game).Assembly.Location);
        Type reloaded = Assembly.Load(image).GetType(typeof(Game.Sign).FullName!)!;
        True(reloaded != typeof(Game.Sign));
        Types.Define(reloaded);
        Equal("Inn", reloaded.GetField("Text")!.GetValue(sign.Get(reloaded)));
    }
}
