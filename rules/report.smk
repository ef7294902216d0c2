rule merge_scores:
    """Join a study's blocks."""
    input:
        needs("merge_scores"),
        script=script("merge_scores"),
    output:
        update("results/{study}/scores.csv"),
        update("results/{study}/timings.csv"),
        update("results/{study}/sweeps.csv"),
        update("results/{study}/predictions.h5"),
        update("results/{study}/study.json"),
        "results/{study}/.merge_scores.receipt",
    log:
        "results/{study}/logs/merge_scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("merge_scores"),
    shell:
        RUN_JOB


rule write_tables:
    """Statistics, claims and tables."""
    input:
        needs("write_tables"),
        script=script("write_tables"),
    output:
        "results/{study}/.write_tables.receipt",
    log:
        "results/{study}/logs/write_tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("write_tables"),
    shell:
        RUN_JOB


rule draw_figures:
    """The usual figures, and the study's own."""
    input:
        needs("draw_figures"),
        script=script("draw_figures"),
    output:
        "results/{study}/.draw_figures.receipt",
    log:
        "results/{study}/logs/draw_figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("draw_figures"),
    shell:
        RUN_JOB


rule save_models:
    """Refit on all rows, for `samefold predict`."""
    input:
        needs("save_models"),
        script=script("save_models"),
    output:
        "results/{study}/.save_models.receipt",
    log:
        "results/{study}/logs/save_models.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("save_models"),
        runtime=runtime("save_models"),
    params:
        job=description("save_models"),
    shell:
        RUN_JOB


rule write_page:
    """The page, and the claims of all studies."""
    input:
        needs("write_page"),
        script=script("write_page"),
    output:
        update("results/index.html"),
        report(update("results/claims.csv"), category="Claims"),
        "results/.page.receipt",
    log:
        "results/.page.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("write_page"),
    shell:
        RUN_JOB
