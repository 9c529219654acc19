internal class Sword
{
    public string Name = "Rusty";
    public int Damage { get; set; } = 3;
}

internal class Hero
{
    public string Title = "Sir \"é\"";
    public int Level { get; set; } = 1;
    public Team Team = Team.Blue;
    public List<string> Tags = ["a", "b", "c"];
    public List<int> Ammo = [0, 0, 0];
    public float[] Weights = [0.1f, float.PositiveInfinity];
    public Sword Main = new() { Damage = 7 };
    public List<Sword> Spares = [new() { Name = "Spare" }];
    public int? Bounty;
    public string? Nickname;
    public Sword? OffHand;
    public List<string?>? Notes;
    public SceneObject? Target;
    public List<SceneObject> Friends = [];
    public SceneComponent? Health;
    public Prefab? Drop;
}

/// <summary>The fixture with a hero in the guard, and undo on.</summary>
internal abstract class ClassFixture : Fixture
{
    protected ClassFixture()
    {
        Types.Define<Hero>();
        Guard.Root.Add(new Hero());
        Cache.History.SetLimit(1 << 20);
    }

    protected SceneComponent HeroPart => First.GetComponent<Hero>()!.Value;

    /// <summary>The paths of the scene's field overrides, without the UUIDs of list elements.</summary>
    protected string[] Overrides() =>
    [
        .. Scene.ListOverrides().Where(entry => entry.Attribute == AttributeKind.Field)
            .Select(entry => System.Text.RegularExpressions.Regex.Replace(entry.Path, "#[-0-9a-f]+", "#"))
            .OrderBy(path => path, StringComparer.Ordinal),
    ];

    protected static void Edit(SceneObject holder, Action<Hero> change)
    {
        Hero hero = holder.Get<Hero>();
        change(hero);
        holder.Set(hero);
    }
}
