# Needs the package index and the hub. Makes a receipt for the engine, for the GPUs and for each model's weights.

WEIGHTS_LEDGER = "resources/ledgers/weights/{model}.json"


rule build_engine:
    input:
        code=code("holdfast.serving.engine"),
        settings=settings(
            "build_engine", build=lambda w: w.build, python=find.config.engine.python, version=find.engine_state
        ),
    output:
        receipt="resources/engines/{build}.json",
    log:
        "logs/build_engine/{build}.log",
    priority: FIRST
    localrule: True
    params:
        store=STORE,
    run:
        step(input, output, params, log)


rule try_gpus:
    input:
        engine_receipt=rules.build_engine.output.receipt.format(build="cuda"),
        code=code("holdfast.serving.canary"),
        settings=settings("try_gpus", engine=find.config.engine),
    output:
        receipt="resources/canary.json",
    log:
        "logs/try_gpus.log",
    priority: FIRST
    threads: 0
    resources:
        gpu=schedule.canary_gpus,
        gpu_model=find.config.gpu_model or None,
        nodes=1,
    params:
        gpus=schedule.canary_gpus,
        server_log="logs/try_gpus.vllm.log",
    run:
        step(input, output, params, log)


rule delete_weights:
    input:
        transcripts=lambda w: [TRANSCRIPT.format(**job) for job in schedule.jobs_with_weights(w)],
        code=code("holdfast.serving.delete_weights"),
        settings=settings("delete_weights", id=lambda w: find.model(w).id),
    output:
        receipt="resources/deleted/{model}.txt",
    log:
        "logs/delete_weights/{model}.log",
    priority: FIRST
    localrule: True
    threads: 0
    run:
        step(input, output, params, log)


# The ancient inputs only hold a download back: until the GPUs are known to work, and until the disk has room.
rule retrieve_weights:
    input:
        canary=ancient(lambda w: rules.try_gpus.output.receipt if find.model(w).needs_gpu else []),
        room=ancient(lambda w: expand(rules.delete_weights.output.receipt, model=schedule.must_go_first(w))),
        local_files=outside_files(WEIGHTS_LEDGER),
        code=code("holdfast.serving.weights"),
        settings=settings("retrieve_weights", id=lambda w: find.model(w).id, revision=lambda w: find.model(w).revision),
    output:
        receipt="resources/weights/{model}.json",
        ledger=WEIGHTS_LEDGER,
    log:
        "logs/retrieve_weights/{model}.log",
    priority: schedule.priority_of_job
    localrule: True
    threads: 0
    resources:
        downloads=schedule.download_slots,
    params:
        store=STORE,
    run:
        step(input, output, params, log)
