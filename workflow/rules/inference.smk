# Needs items and documents. Makes transcripts. Only run_model and run_shard hold GPUs.
# The reply store is no declared output, since Snakemake deletes those when a job fails.


rule build_engine:
    input:
        unpack(inputs_of(generation.build_engine)),
    output:
        paths.ENGINE,
    log:
        "logs/build_engine/{build}.log",
    priority: FIRST
    localrule: True
    shell:
        COMMAND


rule retrieve_weights:
    input:
        unpack(inputs_of(generation.retrieve_weights)),
    output:
        paths.WEIGHTS,
    log:
        "logs/retrieve_weights/{model}.log",
    priority: lambda wildcards: generation.priority(wildcards.model)
    localrule: True
    shell:
        COMMAND


rule run_model:
    input:
        unpack(inputs_of(generation.run_model)),
    output:
        paths.TRANSCRIPT,
    log:
        "logs/{study}/run_model/{model}.log",
    wildcard_constraints:
        model=generation.whole,
    priority: lambda wildcards: generation.priority(wildcards.model)
    threads: lambda wildcards: generation.threads(wildcards.model)
    resources:
        gpu=lambda wildcards: generation.gpus(wildcards.model),
        gpu_model=lambda wildcards: generation.gpu_model(wildcards.model),
    shell:
        COMMAND


use rule run_model as run_shard with:
    output:
        paths.SHARD,
    log:
        "logs/{study}/run_model/{model}.{shard}.log",
    wildcard_constraints:
        model=generation.sharded,


# Never sent to a cluster node, where the address may mean another machine.
use rule run_model as run_endpoint with:
    wildcard_constraints:
        model=generation.endpoints,
    localrule: True


rule merge_shards:
    input:
        unpack(inputs_of(generation.merge_shards)),
    output:
        paths.TRANSCRIPT,
    log:
        "logs/{study}/merge_shards/{model}.log",
    wildcard_constraints:
        model=generation.sharded,
    localrule: True
    shell:
        COMMAND
