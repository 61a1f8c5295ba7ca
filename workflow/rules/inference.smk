# Needs items, documents and receipts. Makes transcripts. This is the one expensive step.


rule run_model:
    input:
        questions=find.each_dataset(rules.prepare_items.output.folder),
        documents=lambda w: expand(
            rules.render_document.output.folder, dataset=find.design(w).datasets, document=find.design(w).documents
        ),
        engines=lambda w: expand(rules.build_engine.output.receipt, build=[m.build for m in find.served(w).values()]),
        weights=lambda w: expand(rules.retrieve_weights.output.receipt, model=find.served(w)),
        code=code("holdfast.running.run_model", find.protocol_module),
        settings=settings(
            "run_model",
            study=lambda w: w.study,
            shard=lambda w: int(w.get("shard", 1)),
            protocol=lambda w: find.design(w).study.protocol,
            seed=lambda w: find.design(w).study.seed,
            conditions=lambda w: find.design(w).conditions,
            wording=lambda w: find.design(w).questions,
            judge_all=lambda w: find.design(w).study.judge_all,
            traces=find.config.traces,
            roles=find.roles,
            samples=find.samples,
            needs_scans=lambda w: find.design(w).study.needs_scans,
            engine=lambda w: find.config.engine if find.served(w) else None,
        ),
    output:
        transcript=TRANSCRIPT,
    log:
        "logs/{study}/run_model/{model}.log",
    wildcard_constraints:
        model=one_of(name for name, model in find.config.models.items() if model.shards == 1),
    priority: schedule.priority_of_job
    threads: schedule.threads
    resources:
        gpu=schedule.gpus,
        gpu_model=schedule.gpu_model,
        mem_mb=schedule.memory_mb,
        nodes=1,
    params:
        widths=schedule.widths,
        forced=schedule.invocation.is_forced,
        budget=schedule.budget,
        store=STORE,
        server_logs="logs/{study}/vllm/{model}",
    run:
        step(input, output, params, log)


use rule run_model as run_shard with:
    output:
        transcript="resources/shards/{study}/{model}/{shard}.jsonl.gz",
    log:
        "logs/{study}/run_model/{model}.{shard}.log",
    wildcard_constraints:
        model="[^/]+",


# With nothing to serve, a job is never sent to a cluster node, where its address may mean another machine.
use rule run_model as run_endpoint with:
    wildcard_constraints:
        study=one_of(
            name for name, design in find.designs.items() if not any(m.is_local for m in design.partners.values())
        ),
        model=one_of(name for name, model in find.config.models.items() if not model.is_local),
    localrule: True


IMPORTS = {name: design for name, design in find.designs.items() if design.study.dialogues}


# The dialogues come with the items, and only a judge is asked.
use rule run_model as run_import with:
    wildcard_constraints:
        study=one_of(IMPORTS),
        model="[^/]+",
    localrule: not any(model.is_local for design in IMPORTS.values() for model in design.partners.values())


# Where several studies need one model, this one job starts it and takes it through them all.
rule run_together:
    input:
        of_studies=together.inputs,
        code=code("holdfast.running.run_together", per_job=False),
    output:
        receipt=RECEIPT,
    log:
        "logs/run_together/{models}.{shard}.{run}.log",
    priority: together.as_one_job(schedule.priority_of_job)
    threads: together.as_one_job(schedule.threads)
    resources:
        gpu=together.as_one_job(schedule.gpus),
        gpu_model=together.as_one_job(schedule.gpu_model),
        mem_mb=together.as_one_job(schedule.memory_mb),
        nodes=1,
    params:
        members=MEMBERS,
        widths=together.as_one_job(schedule.widths),
    run:
        step(input, output, params, log)


# Each study's own job then only collects its transcript, or reports its error.
use rule run_model as take_transcript with:
    input:
        **dict(rules.run_model.input.items()),
        together=ancient(together.receipt),
    priority: FIRST
    localrule: True
    threads: 1
    resources:
        gpu=0,


use rule take_transcript as take_shard with:
    output:
        transcript=rules.run_shard.output.transcript,
    log:
        rules.run_shard.log[0],
    wildcard_constraints:
        model="[^/]+",


rule merge_shards:
    input:
        shards=lambda w: paths(rules.run_shard.output.transcript, w, "shard", range(1, find.model(w).shards + 1)),
        code=code("holdfast.running.merge_shards"),
        # In the place of run_model's, so that the transcript is made again when the model is split, or no longer is.
        settings=settings("run_model", model=find.model),
    output:
        transcript=TRANSCRIPT,
    log:
        "logs/{study}/merge_shards/{model}.log",
    wildcard_constraints:
        model=one_of(name for name, model in find.config.models.items() if model.shards > 1),
    localrule: True
    run:
        step(input, output, params, log)


ruleorder: take_transcript > run_import > run_endpoint > run_model > merge_shards
ruleorder: take_shard > run_shard
