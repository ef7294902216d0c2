# `update` keeps Snakemake from deleting an output, which a user may have edited, before its job.


rule merge_scores:
    """Score and join a study's blocks."""
    input:
        blocks=planned.files("merge_scores", "blocks"),
        data=planned.files("merge_scores", "data"),
        splits=planned.files("merge_scores", "splits"),
    output:
        update("results/{study}/scores.csv"),
        update("results/{study}/timings.csv"),
        update("results/{study}/sweeps.csv"),
        update("results/{study}/predictions.h5"),
        update("results/{study}/study.json"),
    log:
        "results/{study}/logs/merge_scores.log",
    wildcard_constraints:
        study=STUDIES,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("merge_scores"),
    shell:
        RUN_JOB


rule write_tables:
    """Statistics, claims and tables."""
    input:
        results=planned.files("write_tables", "results"),
    output:
        update("results/{study}/tables/summary.json"),
        update("results/{study}/tables/.page.json"),
    log:
        "results/{study}/logs/write_tables.log",
    wildcard_constraints:
        study=STUDIES,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("write_tables"),
    shell:
        RUN_JOB


rule draw_figures:
    """The usual figures, and the study's own."""
    input:
        results=planned.files("draw_figures", "results"),
        styles=planned.files("draw_figures", "styles"),
    output:
        update("results/{study}/figures/.page.json"),
    log:
        "results/{study}/logs/draw_figures.log",
    wildcard_constraints:
        study=STUDIES,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("draw_figures"),
    shell:
        RUN_JOB


rule save_models:
    """Refit the leader, for `samefold predict`."""
    input:
        ranking=planned.files("save_models", "ranking"),
        data=planned.files("save_models", "data"),
        splits=planned.files("save_models", "splits"),
        watched=planned.files("save_models", "watched"),
    output:
        update("results/{study}/models/models.json"),
    log:
        "results/{study}/logs/save_models.log",
    wildcard_constraints:
        study=STUDIES,
    conda:
        ENVIRONMENT
    threads: planned.threads("save_models")
    resources:
        **planned.own_resources("save_models"),
        mem_mb=planned.memory("save_models"),
        runtime=planned.runtime("save_models"),
        attempt=planned.attempt,
    params:
        job=planned.arguments("save_models"),
    shell:
        RUN_FIT_JOB


rule write_page:
    """The page, and the claims, of all studies in the folder."""
    input:
        planned.for_report,
        studies=planned.files("write_page", "studies"),
    output:
        update("results/index.html"),
        report(update("results/claims.csv"), category="Claims"),
    log:
        "results/.page.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("write_page"),
    shell:
        RUN_JOB
