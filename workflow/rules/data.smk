# Needs the hub, data_dir or a user's file. Makes items, and the documents that are shown with them.


rule retrieve_dataset:
    input:
        unpack(inputs_of(generation.retrieve_dataset)),
    output:
        paths.DOWNLOAD,
    log:
        "logs/retrieve_dataset/{dataset}.{suffix}.log",
    priority: FIRST
    localrule: True
    shell:
        COMMAND


rule prepare_items:
    input:
        unpack(inputs_of(generation.prepare_items)),
    output:
        questions=paths.ITEMS,
        scans=directory(paths.SCANS),
    log:
        "logs/prepare_items/{dataset}.log",
    priority: FIRST
    localrule: True
    shell:
        COMMAND


rule render_document:
    input:
        unpack(inputs_of(generation.render_document)),
    output:
        listing=paths.DOCUMENT_INDEX,
        images=directory(paths.DOCUMENT_IMAGES),
    log:
        "logs/render_document/{document}/{dataset}.log",
    priority: FIRST
    localrule: True
    shell:
        COMMAND
