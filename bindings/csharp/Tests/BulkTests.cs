internal class BulkTests : Fixture
{
    private const int Crowd = 2000;
    private readonly Handle[] roots = new Handle[Crowd];

    public BulkTests()
    {
        First.Destroy();
        LocalTransform[] places =
            [.. Enumerable.Range(0, Crowd).Select(index => LocalTransform.At(new Vec3(index, 0, 0)))];
        Scene.InstantiateMany(Guard, Crowd, places, roots);
    }

    public void ReadsFillWhatFitsAndCountTheRest()
    {
        var placed = new Placed[3];
        Equal(2 * Crowd, Scene.ReadWorld(placed));
        Equal((roots[1], 1f, true), (placed[2].Object, placed[2].World.W.X, placed[2].IsShown));
        var handles = new Handle[Crowd];
        Equal((2 * Crowd, 2), (Scene.ReadObjects([]), Scene.ReadObjects(handles, Scene.GetObject(roots[5]))));
        Equal(Crowd, Scene.ReadChildren(handles));
        Same(roots, handles);
        Throws<ArgumentOutOfRangeException>(() => Scene.InstantiateMany(Guard, 2, roots: new Handle[1]));
        Throws<ArgumentOutOfRangeException>(() => Scene.InstantiateMany(Guard, 2, new LocalTransform[1]));
        Fails(ErrorCode.Limit, () => Scene.InstantiateMany(Guard, int.MaxValue));
    }

    public void AViewReadsAndWritesLiveStructs()
    {
        Scene.Create("Loner").Add(new Stats { Hp = 80 });
        Handle[] objects = new Handle[Crowd + 1], components = new Handle[Crowd + 1];
        var copies = new Stats[Crowd + 1];
        using (View<Stats> view = Scene.OpenView<Stats>(writable: true))
        {
            Equal((Crowd + 1, Crowd + 1), (view.ReadObjects(objects), view.ReadComponents(components)));
            view.Update((ref stats, index) => stats.Hp += index);
            view.CopyTo(copies);
            copies[Crowd].Speed = 8;
            view.CopyFrom(copies);
            view.Read((in stats, index) => Equal(80 + index, stats.Hp));
#if NET
            view.UpdateRuns((run, first) => Equal(80 + first, run[0].Hp));
            view.ReadRuns((run, first) => Equal(80 + first + run.Length - 1, run[^1].Hp));
#endif
            Throws<ArgumentException>(() => view.CopyTo(new Stats[Crowd]));
            Fails(ErrorCode.Busy, () => Scene.Create("Blocked"));
        }
        Stats last = Scene.GetObject(objects[Crowd])!.Value.Get<Stats>();
        Equal((80 + Crowd, 8.0, 87), (last.Hp, last.Speed, Scene.GetComponent(components[7])!.Value.Get<Stats>().Hp));
        using View<Stats> readOnly = Scene.OpenView<Stats>();
        Throws<InvalidOperationException>(() => readOnly.CopyFrom(copies));
    }

#if NET
    public void AFramesReadsAndWritesAllocateNothing()
    {
        var (placed, handles, events, copies) =
            (new Placed[2 * Crowd], new Handle[2 * Crowd], new ChangeEvent[64], new Stats[Crowd]);
        Scene.EnableEvents();
        long hp = 0;
        ItemReader<Stats> sum = (in stats, _) => hp += stats.Hp;
        void EachObject()
        {
            Scene.ReadWorld(placed);
            Scene.ReadObjects(handles);
            Scene.PollEvents(events);
            foreach (Handle root in roots)
            {
                SceneObject guard = Scene.GetObject(root)!.Value;
                StatsOf(guard).SetRuntime(guard.Get<Stats>() with { Hp = guard.Id == Guid.Empty ? 0 : 1 });
                guard.SetTransformRuntime(guard.Transform);
            }
        }
        Equal(0, Allocated(EachObject));
        Equal(0, Allocated(() => Scene.InstantiateMany(Guard, 100)));
        copies = new Stats[Crowd + 200];

        using View<Stats> view = Scene.OpenView<Stats>();
        Equal(0, Allocated(() =>
        {
            view.Read(sum);
            view.CopyTo(copies);
            view.ReadObjects(handles);
        }));
        Equal(2 * (Crowd + 200 * 80), hp);
        True(Allocated(() => Scene.OpenView<Stats>().Dispose()) < 1000, "opening a view is cheap");
        True(Allocated(() => Scene.GetObjects()) > Crowd, "the measure sees garbage");
    }

    /// <summary>The bytes of the second run, since the first fills caches.</summary>
    private static long Allocated(Action action)
    {
        action();
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
#endif
}
