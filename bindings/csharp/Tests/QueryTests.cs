internal class QueryTests : FrameFixture
{
    private delegate void ColumnUse(QueryRun run, Column<int> column);

    private static int CountOf(Query query)
    {
        int count = 0;
        foreach (QueryRun run in query) count += run.Count;
        return count;
    }

    public void ColumnsLineUpWithTheirObjects()
    {
        Handle[] guards = SpawnGuards(5);
        At(guards[1]).Add(new Body { Mass = 10 });
        At(guards[2]).Add<Frozen>();
        At(guards[3]).SetTranslation(new Vec3(100, 0, 0));
        using Query query = Scene.CreateQuery(
            Term.Write(Hp), Term.Read(BodyId, optional: true), Term.Without(FrozenId), Term.Read(World));
        foreach (QueryRun run in query)
        {
            Column<int> hp = run.Write(Hp);
            True(!run.Has(FrozenId) && hp.Count == run.Count);
            for (int row = 0; row < run.Count; row++)
            {
                Equal(guards[hp[row]], run.Objects[row]);
                hp[row] += 1000 + (int)run.Read(World)[row].Matrix.W.X;
                if (run.Has(BodyId)) hp[row] += (int)run.Read(BodyId)[row].Mass;
            }
            Fails(ErrorCode.Busy, () => Scene.Create("Blocked"));
        }
        Same([1000, 1011, 2, 1103, 1004], HpOf(guards));
        Scene.Create("Free");
    }

    public void DisabledObjectsMatchOnlyOnRequest()
    {
        SceneObject guard = At(SpawnGuards(3)[0]), gun = guard.Find("Gun")!.Value;
        DataId disabled = Types.IdOf("pf.Disabled");
        using Query on = Scene.CreateQuery(), all = Scene.CreateQuery(true, Term.Read(disabled, optional: true));
        guard.SetEnabled(false);
        Equal((false, false, 4, 6), (guard.IsEnabled, gun.IsEnabled, CountOf(on), CountOf(all)));
        foreach (QueryRun run in all) Equal(run.Objects[0] == guard.Handle, run.Has(disabled));
        guard.SetEnabled(true);
        Equal((true, 6), (gun.IsEnabled, CountOf(on)));
    }

    public void ThreadsShareTheRuns()
    {
        Handle[] guards = SpawnGuards(9000);
        using Query query = Scene.CreateQuery(Term.Write(StatsId));
        using var commands = new Commands(Scene);
        using (QueryRuns runs = query.Open())
        {
            True(runs.Count >= 3);
            Parallel.For(0, runs.Count, index =>
            {
                QueryRun run = runs[index];
                Column<Stats> stats = run.Write(StatsId);
                for (int row = 0; row < run.Count; row++)
                    if ((stats[row].Hp *= 2) >= 200) commands.Destroy(run.Objects[row]);
            });
        }
        Same([.. Enumerable.Range(0, 9000).Select(index => 2 * index)], HpOf(guards));
        commands.Apply();
        Equal(100, CountOf(query));
    }

    public void MisuseThrows()
    {
        SpawnGuards(2);
        Fails(ErrorCode.Refused, () => Scene.CreateQuery(Term.Write(World)));
        Throws<ArgumentException>(() => Scene.CreateQuery(default(Term)));
        Throws<ObjectDisposedException>(() => _ = default(Column<int>)[0]);
        using Query query = Scene.CreateQuery(Term.Read(Hp), Term.Write(BodyId, optional: true));
        using QueryRuns runs = query.Open();
        Fails(ErrorCode.Busy, () => query.Open());
        Throws<ArgumentOutOfRangeException>(() => _ = runs[runs.Count]);
        Throws<ArgumentOutOfRangeException>(() => _ = runs[0].Read(Hp)[runs[0].Count]);
        Throws<ArgumentOutOfRangeException>(() => _ = runs[0].Objects[-1]);
        Throws<ArgumentException>(() => runs[0].Write(Hp));
        Throws<ArgumentException>(() => runs[0].Read(Place));
        Throws<ArgumentException>(() => runs[0].Has(Place));
        Throws<InvalidOperationException>(() => runs[0].Write(BodyId));
    }

    public void NothingThatWasLentOutlivesItsOpening()
    {
        SpawnGuards(2);
        Action<Query, QueryRuns>[] ends =
        [
            (_, runs) => runs.Dispose(), (query, _) => query.Dispose(),
            (query, runs) => { runs.Dispose(); query.Open(); },
        ];
        ColumnUse[] uses =
            [(_, hp) => hp[0] = 1, (run, _) => run.Read(Hp), (run, _) => run.Has(Hp), (run, hp) => _ = run.Objects];
        foreach (var end in ends)
        foreach (ColumnUse use in uses)
        {
            using Query query = Scene.CreateQuery(Term.Write(Hp));
            using QueryRuns runs = query.Open();
            Throws<ObjectDisposedException>(() =>
            {
                QueryRun run = runs[0];
                Column<int> hp = run.Write(Hp);
                end(query, runs);
                use(run, hp);
            });
            Throws<ObjectDisposedException>(() => _ = runs[0]);
        }
        Scene.Create("Free");
    }

    public void StaleRunsDoNotCloseALaterOpening()
    {
        Query query = Scene.CreateQuery();
        QueryRuns stale = query.Open();
        stale.Dispose();
        query.Open();
        stale.Dispose();
        Fails(ErrorCode.Busy, () => Scene.Create("Blocked"));
        query.Dispose();
        Throws<ObjectDisposedException>(() => query.Open());
    }

    public void TheCollectorLeavesAnOpenQueryOpen()
    {
        SpawnGuards(1);
        OnOtherThread(() => Scene.CreateQuery(Term.Read(Hp)).Open().Count);
        CollectGarbage();
        Fails(ErrorCode.Busy, () => Scene.Create("Blocked"));
    }

    public void AQueryKeepsItsSceneAlive()
    {
        SpawnGuards(3);
        using Query query = Scene.CreateQuery(Term.Read(Hp));
        Scene.Dispose();
        Equal(3, CountOf(query));
    }
}
