# Needs only transcripts. Makes coded replies, then one rule for each table and each figure in config.

TABLE = "results/{study}/tables/{table}.csv"
LATEX = "results/{study}/tables/{table}.tex"
PDF = "results/{study}/figures/{figure}.pdf"
PNG = "results/{study}/figures/{figure}.png"


rule code_replies:
    input:
        transcript=TRANSCRIPT,
        code=code("holdfast.analysis.code_replies", find.protocol_module),
        settings=settings("code_replies", keywords=find.keywords, corrections=find.corrections),
    output:
        trials="results/{study}/coded/{model}.trials.parquet",
        replies="results/{study}/coded/{model}.replies.parquet",
        provenance="results/{study}/coded/{model}.json",
    log:
        "logs/{study}/code_replies/{model}.log",
    localrule: True
    params:
        rules_only=False,
    run:
        step(input, output, params, log)


# For a study with a judge: the same, as if there were none.
use rule code_replies as code_by_rules with:
    input:
        transcript=TRANSCRIPT,
        code=code("holdfast.analysis.code_replies", find.protocol_module, rule="code_by_rules"),
        settings=settings("code_by_rules", keywords=find.keywords),
    output:
        trials="results/{study}/coded/rules_only/{model}.trials.parquet",
        replies="results/{study}/coded/rules_only/{model}.replies.parquet",
        provenance="results/{study}/coded/rules_only/{model}.json",
    log:
        "logs/{study}/code_by_rules/{model}.log",
    params:
        rules_only=True,


rule draw_sheet:
    input:
        replies=find.each_model(rules.code_replies.output.replies),
        transcripts=find.each_model(TRANSCRIPT),
        questions=find.items_of(ITEMS),
        code=code("holdfast.analysis.draw_sheet"),
        settings=settings(
            "draw_sheet", seed=lambda w: find.design(w).study.seed, models=find.models, datasets=find.datasets
        ),
    output:
        sheet="results/{study}/validation_sheet.csv",
    log:
        "logs/{study}/draw_sheet.log",
    localrule: True
    params:
        store=STORE,
    run:
        step(input, output, params, log)


for table, studies in studies_with(find.tables).items():

    rule:
        name:
            f"tabulate_{table}"
        input:
            trials=find.coded("trials", rules.code_replies.output.trials, rules.code_by_rules.output.trials),
            replies=find.coded("replies", rules.code_replies.output.replies, rules.code_by_rules.output.replies),
            tables=lambda w: paths(TABLE, w, "table", find.source_tables(w)),
            code=code("holdfast.analysis.tabulate", find.statistic_module),
            settings=settings("tabulate", context=find.table_context, table_names=find.source_tables),
        output:
            csv=report(
                TABLE, caption="captions/output.rst", category="{study}", subcategory="Tables", labels={"table": table}
            ),
            latex=LATEX,
        log:
            "logs/{study}/tabulate/{table}.log",
        wildcard_constraints:
            study=one_of(studies),
            table=one_of([table]),
        priority: lambda w: int(find.is_plotted(w))
        localrule: True
        params:
            caption=find.caption,
        run:
            step(input, output, params, log)


for figure, studies in studies_with(find.figures).items():

    rule:
        name:
            f"plot_{figure}"
        input:
            tables=lambda w: paths(TABLE, w, "table", find.figures[w.study][w.figure].tables),
            code=code("holdfast.figures.plot", find.plot_module),
            settings=settings("plot", context=find.figure_context),
        output:
            pdf=PDF,
            png=report(
                PNG,
                caption="captions/output.rst",
                category="{study}",
                subcategory="Figures",
                labels={"figure": figure},
            ),
        log:
            "logs/{study}/plot/{figure}.log",
        wildcard_constraints:
            study=one_of(studies),
            figure=one_of([figure]),
        # A figure takes as long as five tables, so figures and their tables go first.
        priority: 1
        localrule: True
        params:
            caption=find.caption,
        run:
            step(input, output, params, log)
