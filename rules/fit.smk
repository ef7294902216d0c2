rule split_dataset:
    """The folds that every method of a study gets."""
    input:
        needs("split_dataset"),
        script=script("split_dataset"),
    output:
        "data/prepared/splits/{name}.h5",
        "data/prepared/splits/{name}.h5.receipt",
    log:
        "data/prepared/splits/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("split_dataset"),
    shell:
        RUN_JOB


rule choose_universum:
    """Pairs of each split's training rows, whose midpoints are its Universum."""
    input:
        needs("choose_universum"),
        script=script("choose_universum"),
    output:
        "data/prepared/universum/{name}.h5",
        "data/prepared/universum/{name}.h5.receipt",
    log:
        "data/prepared/universum/{name}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("choose_universum"),
        runtime=runtime("choose_universum"),
    params:
        job=description("choose_universum"),
    shell:
        RUN_JOB


rule cut_image_blocks:
    """Pixel indices of blocks, and each block's neighbours."""
    input:
        needs("cut_image_blocks"),
        script=script("cut_image_blocks"),
    output:
        "data/prepared/blocks/{name}.h5",
        "data/prepared/blocks/{name}.h5.receipt",
    log:
        "data/prepared/blocks/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("cut_image_blocks"),
    shell:
        RUN_JOB


rule fit_block:
    """One method on a block of splits of one dataset, under one condition."""
    input:
        needs("fit_block"),
        script=script("fit_block"),
    output:
        "results/{study}/fits/{block}.h5",
        "results/{study}/fits/{block}.h5.receipt",
    log:
        "results/{study}/fits/{block}.log",
    conda:
        ENVIRONMENT
    threads: fit_threads
    resources:
        mem_mb=memory("fit_block"),
        runtime=runtime("fit_block"),
        attempt=attempt_number,
    params:
        job=description("fit_block"),
    shell:
        RUN_FIT_JOB
