using System.Text;

internal class SceneTests : Fixture
{
    public void ObjectsAreEditedAndFound()
    {
        SceneObject room = Scene.Create("Räum 😀"), lamp = Scene.Create("Lamp", room), desk = Scene.Create("Desk");
        desk.Move(room, before: lamp);
        Same(["Desk", "Lamp"], Names(room.GetChildren()));
        Same(["Räum 😀", "Desk", "Lamp"], Names(room.GetSubtree()));
        Same([First, room], Scene.GetRoots());
        True(lamp == Scene.Find("Räum 😀/Lamp") && lamp == room.FindName("Lamp") && lamp == Scene.FindName("Lamp"));
        True(lamp.Parent == room && room.Parent == null && room.Find("Gun") == null && lamp.Link == null);
        Equal(lamp.Handle, Scene.FindId(lamp.Id));

        room.SetTranslation(new Vec3(1, 2, 3));
        room.SetScale(new Vec3(2, 2, 2));
        desk.SetRotation(new Quat(0, 1, 0, 0));
        Equal((2f, 1f), (room.Scale.Z, desk.Rotation.Y));
        lamp.SetTransform(LocalTransform.At(new Vec3(1, 0, 0)));
        Equal(new Vec4(3, 2, 3, 1), lamp.World.W);
        room.SetVisible(false);
        desk.SetDoNotSave(true);
        True(lamp.Visible && !lamp.IsShown && desk.DoNotSave && !lamp.DoNotSave);
        room.Destroy();
        True(!lamp.IsAlive && Scene.GetObject(lamp) == null);
        Fails(ErrorCode.BadHandle, () => lamp.SetName("Gone"));
    }

    public void ErrorsCarryTheLibrarysMessage()
    {
        Contains("Nothing", Fails(ErrorCode.NotFound, () => First.Add("Nothing")).Message);
        Contains("é-", Fails(ErrorCode.NotFound, () => Collection.Load(Cache, InFolder("no.scene"))).Message);
        Fails(ErrorCode.Cycle, () => First.Move(Scene.Create("Child", First)));
        Fails(ErrorCode.Damaged, () => Collection.LoadBytes(Cache, []));
        Fails(ErrorCode.NotFound, () => First.Get<Inventory>());
    }

    public void TextIsNeverCutOrMangled()
    {
        SceneObject thing = Scene.Create("");
        foreach (int length in new[] { 254, 255, 256, 257, 5000 })
        {
            string name = new string('x', length - 2) + "é";
            thing.SetName(name);
            Equal(name, thing.Name);
        }
        Throws<ArgumentException>(() => thing.SetName("cut\0short"));
        Throws<ArgumentException>(() => thing.SetName("half \ud83d"));
        Fails(ErrorCode.InvalidArgument, () => thing.SetName(null!));
    }

    public void IdsHaveTheTextThatFilesHave()
    {
        Contains(First.Id.ToString(), Encoding.UTF8.GetString(Scene.SaveBytes()));
        SceneObject other = Scene.Instantiate(Guard), inPrefab = Guard.Root.Find("Gun")!.Value;
        Equal(Uuid.Derive(other.Id, inPrefab.Id), other.Find("Gun")!.Value.Id);
        Equal(new Link(inPrefab.Id, Guard.Id), other.Find("Gun")!.Value.Link);
    }

    public void ObjectsAreEqualOnlyWhenTheyAreTheSame()
    {
        using Prefab again = Cache.Find("Actor:Guard")!;
        using var cache = new PrefabCache(Types);
        using var scene = new Collection(cache);
        True(again.Root == Guard.Root && again.Root != First && scene.Create("Guard") != First);
        Equal(First, Scene.GetComponent(StatsOf(First))!.Value.Object);
    }

    public void FieldsAreReachedByPath()
    {
        SceneComponent stats = StatsOf(First), inventory = First.Add<Inventory>();
        stats.SetField("Hp", 7);
        stats.SetText("Team", "Red");
        stats.SetText("Title", "Sir");
        Equal((7, Team.Red, "Sir"),
            (stats.Get<Stats>().Hp, stats.GetField<Team>("Team"), stats.GetField<Value>("Title", "string").ToText()));
        Equal(First.Find("Gun"), Scene.GetObject(stats.GetField<Handle>("Target")));
        Fails(ErrorCode.WrongType, () => stats.SetField("Hp", 7f));

        inventory.SetJson("Items", "[1, 2, 3]");
        inventory.InsertElement("Items", 3);
        inventory.MoveElement("Items", 0, 2);
        inventory.RemoveElement("Items[0]");
        Same([3, 1, 0], inventory.GetArray<int>("Items"));
        Fails(ErrorCode.WrongType, () => inventory.GetArray<float>("Items"));
        inventory.SetField("Extra.glow", new Vec2(1, 2));
        Equal((1, "glow", "vec2"),
            (inventory.GetCount("Extra"), inventory.GetEntryName("Extra", 0), inventory.GetKind("Extra.glow")));

        True(inventory.FindPrefab("Drop") == null);
        Fails(ErrorCode.NotFound, () => inventory.FindPrefab("Typo"));
        First.Set(First.Get<Inventory>() with { Drop = Guard.Id });
        using (Prefab drop = inventory.FindPrefab("Drop")!) Equal(Guard.Key, drop.Key);
        Same(["Stats", "Inventory"], First.GetComponents().Select(component => component.TypeName));
        inventory.Destroy();
        True(!inventory.IsAlive && First.GetComponents<Inventory>().Length == 0);
    }

    public void OverridesAreListedInspectedRevertedAndApplied()
    {
        SceneObject other = Scene.Instantiate(Guard);
        other.Set(other.Get<Stats>() with { Hp = 50, Speed = 9 });
        ReportEntry hp = other.ListOverrides().Single(entry => entry.Path == "Hp");
        Equal((EntryKind.Override, AttributeKind.Field, StatsOf(other).Handle), (hp.Kind, hp.Attribute, hp.Handle));
        Provenance provenance = Scene.GetProvenance(hp.Handle, hp.Attribute, hp.Path);
        Equal((LayerKind.Collection, true, Guard.Id),
            (provenance.Layer, provenance.IsOverride, provenance.Prefab!.Value.ResourceId));
        Equal("80", Scene.GetInheritedJson(hp.Handle, hp.Attribute, hp.Path));
        Equal(Guard.Id, Scene.ListPrefabs(other).Single().Other);

        Scene.RevertOverride(hp.Id, hp.Attribute, hp.Path);
        Scene.ApplyOverride(hp.Id, AttributeKind.Field, "Speed");
        Equal((80, 9.0), (other.Get<Stats>().Hp, First.Get<Stats>().Speed));
        Scene.Create("Hat", other);
        other.Apply();
        Scene.Create("Cape", other);
        other.Revert();
        Same(["Gun", "Hat"], Names(First.GetChildren()));
        Equal(0, Scene.ListOverrides().Count);
    }

    public void OrphansAreKeptUntilReattachedOrPruned()
    {
        SceneObject[] guards = [First, Scene.Instantiate(Guard), Scene.Instantiate(Guard)];
        foreach (SceneObject guard in guards) guard.Find("Gun")!.Value.SetTranslation(new Vec3(0, 5, 0));
        Guard.Root.Find("Gun")!.Value.Destroy();
        IReadOnlyList<ReportEntry> orphans = Scene.ListOrphans();
        Equal(3, orphans.Count(entry => entry.Kind == EntryKind.OrphanLostTarget));
        SceneObject heir = Scene.Create("Heir");
        Scene.ReattachOrphan(orphans[0].Id, orphans[0].Attribute, orphans[0].Path, heir);
        Equal(new Vec3(0, 5, 0), heir.Translation);
        Scene.PruneOrphan(orphans[1].Id);
        Equal(orphans[2].Id, Scene.PruneOrphans().Single().Id);
    }

    public void InstancesAreCopiedReplacedAndUnpacked()
    {
        StatsOf(First).SetField("Hp", 1);
        SceneObject duplicate = First.Duplicate(Scene), pasted = Scene.Paste(First.Copy(), parent: duplicate);
        Equal((1, 1, duplicate), (duplicate.Get<Stats>().Hp, pasted.Get<Stats>().Hp, pasted.Parent!.Value));
        using Prefab copy = Guard.Duplicate("Actor:Thief");
        True(pasted.ReplacePrefab(copy).Any(entry => entry.Kind == EntryKind.IdMapped));
        Equal(copy.Id, pasted.Link!.Value.ResourceId);
        True(First.Flags.HasFlag(ObjectFlags.InstanceRoot));
        First.Unpack(completely: true);
        Equal(ObjectFlags.Visible, First.Flags);
    }

    public void RuntimeWritesAreRecordedOnlyWhenCaptured()
    {
        SceneObject gun = First.Find("Gun")!.Value;
        StatsOf(First).SetRuntime(First.Get<Stats>() with { Hp = 1 });
        gun.SetTransformRuntime(LocalTransform.At(new Vec3(1, 0, 0)));
        Equal((1, 0), (First.Get<Stats>().Hp, Scene.ListOverrides().Count));
        gun.Capture();
        Equal(1, Scene.ListOverrides().Count);
        Scene.Capture();
        Equal(2, Scene.ListOverrides().Count);
    }

    public void TransactionsAreUndoSteps()
    {
        History history = Cache.History;
        history.SetLimit(1 << 20);
        using (history.Begin("Abandoned")) First.Destroy();
        True(First.IsAlive && history.UndoCount == 0);
        using (Transaction step = history.Begin("Rename"))
        {
            First.Find("Gun")!.Value.SetName("Bow");
            step.Commit();
            Throws<ObjectDisposedException>(step.Commit);
        }
        Equal("Rename", history.UndoName());
        history.Undo();
        Equal((1, "Rename", "Gun"), (history.RedoCount, history.RedoName(), First.GetChildren()[0].Name));
        history.Redo();
        Equal("Bow", First.GetChildren()[0].Name);
    }

    public void ADragShowsInInstancesAndPlayMakesNoSteps()
    {
        using (Transaction drag = Cache.History.Begin("Drag"))
        {
            Guard.Root.Find("Gun")!.Value.SetName("Bow");
            Equal("Gun", First.GetChildren()[0].Name);
            drag.Propagate();
            Equal("Bow", First.GetChildren()[0].Name);
        }
        Equal("Gun", First.GetChildren()[0].Name);

        Cache.History.SetLimit(1 << 20);
        True(Scene.IsUndoable);
        Scene.IsUndoable = false;
        First.Destroy();
        True(!Scene.IsUndoable && Cache.History.UndoCount == 0);
    }

    public void EventsThatDoNotFitWait()
    {
        var events = new ChangeEvent[2];
        Scene.EnableEvents();
        True(Scene.PollEvents(events) > events.Length);
        Equal((First.Handle, ChangeFlags.Created), (events[0].Handle, events[0].What));
        while (Scene.PollEvents(events) > 0) continue;
        StatsOf(Guard.Root).SetField("Hp", 2);
        Equal(1, Scene.PollEvents(events));
        Equal((StatsOf(First).Handle, ChangeFlags.Value), (events[0].Handle, events[0].What));
    }
}
