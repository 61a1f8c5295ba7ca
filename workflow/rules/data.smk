# Needs the hub, data_dir or a user's file. Makes items, and the documents that are shown with them.
# In every rule, `step` calls the `run` of the module in `code` with the named inputs, outputs, params and settings.

ITEMS_LEDGER = "resources/ledgers/items/{dataset}.json"


rule retrieve_dataset:
    input:
        code=code("holdfast.datasets.retrieve_dataset"),
        settings=settings("retrieve_dataset", hub=lambda w: find.dataset(w).hub, local=lambda w: find.dataset(w).local),
    output:
        file="resources/downloads/{dataset}/data.{suffix}",
    log:
        "logs/retrieve_dataset/{dataset}.{suffix}.log",
    priority: FIRST
    localrule: True
    run:
        step(input, output, params, log)


rule prepare_items:
    input:
        download=lambda w: paths(rules.retrieve_dataset.output.file, w, "suffix", find.download_suffix(w.dataset)),
        local_files=outside_files(ITEMS_LEDGER),
        code=code("holdfast.datasets.prepare_items"),
        settings=settings(
            "prepare_items",
            name=lambda w: w.dataset,
            words=find.config.words,
            dataset=find.reading,
            local_file=lambda w: find.local_file(w.dataset),
        ),
    output:
        folder=directory(ITEMS),
        ledger=ITEMS_LEDGER,
    log:
        "logs/prepare_items/{dataset}.log",
    priority: FIRST
    localrule: True
    threads: find.threads_for_scans
    params:
        # No declared output, since it is to outlast an edit of the file.
        scan_cache="resources/scans/{dataset}",
        threads=lambda wildcards, threads: threads,
    run:
        step(input, output, params, log)


rule render_document:
    input:
        questions=rules.prepare_items.output.folder,
        code=code("holdfast.documents.render_document"),
        settings=settings(
            "render_document",
            document=lambda w: find.config.documents[w.document],
            words=find.config.words,
            file_hashes=find.document_hashes,
        ),
    output:
        folder=directory("resources/documents/{document}/{dataset}"),
    log:
        "logs/render_document/{document}/{dataset}.log",
    priority: FIRST
    localrule: True
    run:
        step(input, output, params, log)
