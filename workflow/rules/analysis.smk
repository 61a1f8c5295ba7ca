# Needs only transcripts. Makes coded replies, then one rule for each table and each figure in config.


rule code_replies:
    input:
        unpack(inputs_of(results.code_replies)),
    output:
        trials=paths.TRIALS,
        replies=paths.REPLIES,
        provenance=paths.PROVENANCE,
    log:
        "logs/{study}/code_replies/{model}.log",
    localrule: True
    shell:
        COMMAND


rule draw_sheet:
    input:
        unpack(inputs_of(results.draw_sheet)),
    output:
        paths.SHEET,
    log:
        "logs/{study}/draw_sheet.log",
    localrule: True
    shell:
        COMMAND


for table, studies in wiring.studies_of(results.tables).items():

    rule:
        name:
            f"tabulate_{table}"
        input:
            unpack(inputs_of(results.tabulate, table=table)),
        output:
            csv=report(
                paths.TABLE.replace("{table}", table),
                caption="captions/output.rst",
                category="{study}",
                subcategory="Tables",
                labels={"table": table},
            ),
            latex=paths.LATEX.replace("{table}", table),
        log:
            f"logs/{{study}}/tabulate/{table}.log",
        wildcard_constraints:
            study=one_of(studies),
        localrule: True
        params:
            caption=inputs_of(wiring.caption, results.tables, table),
        shell:
            COMMAND


for figure, studies in wiring.studies_of(results.figures).items():

    rule:
        name:
            f"plot_{figure}"
        input:
            unpack(inputs_of(results.plot, figure=figure)),
        output:
            pdf=paths.PDF.replace("{figure}", figure),
            png=report(
                paths.PNG.replace("{figure}", figure),
                caption="captions/output.rst",
                category="{study}",
                subcategory="Figures",
                labels={"figure": figure},
            ),
        log:
            f"logs/{{study}}/plot/{figure}.log",
        wildcard_constraints:
            study=one_of(studies),
        localrule: True
        params:
            caption=inputs_of(wiring.caption, results.figures, figure),
        shell:
            COMMAND
