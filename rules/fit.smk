rule split_dataset:
    """The folds that every method of a study gets, and the checks for leaks."""
    input:
        data=planned.files("split_dataset", "data"),
        given=planned.files("split_dataset", "given"),
    output:
        update(f"{STORE}/prepared/splits/{{name}}.h5"),
    log:
        f"{STORE}/prepared/splits/{{name}}.log",
    wildcard_constraints:
        name=HASHED,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("split_dataset"),
    shell:
        RUN_JOB


rule check_splits:
    """Fits wait for this, so that a dataset that cannot be split stops its study early."""
    input:
        splits=planned.files("check_splits", "splits"),
    output:
        update(f"{STORE}/prepared/checked/{{name}}.txt"),
    log:
        f"{STORE}/prepared/checked/{{name}}.log",
    wildcard_constraints:
        name=HASHED,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("check_splits"),
    shell:
        RUN_JOB


rule choose_universum:
    """Pairs of each split's training rows, whose midpoints are its Universum."""
    input:
        data=planned.files("choose_universum", "data"),
        splits=planned.files("choose_universum", "splits"),
    output:
        update(f"{STORE}/prepared/universum/{{name}}.h5"),
    log:
        f"{STORE}/prepared/universum/{{name}}.log",
    wildcard_constraints:
        name=HASHED,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=planned.memory("choose_universum"),
        runtime=planned.runtime("choose_universum"),
    params:
        job=planned.arguments("choose_universum"),
    shell:
        RUN_JOB


rule cut_image_blocks:
    """Pixel indices of blocks, and each block's neighbours."""
    input:
        data=planned.files("cut_image_blocks", "data"),
    output:
        update(f"{STORE}/prepared/blocks/{{name}}.h5"),
    log:
        f"{STORE}/prepared/blocks/{{name}}.log",
    wildcard_constraints:
        name=HASHED,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("cut_image_blocks"),
    shell:
        RUN_JOB


rule fit_block:
    """One method on a block of splits of one dataset, under one condition."""
    input:
        data=planned.files("fit_block", "data"),
        splits=planned.files("fit_block", "splits"),
        made_for_method=planned.files("fit_block", "made_for_method"),
        given=planned.files("fit_block", "given"),
        watched=planned.files("fit_block", "watched"),
        checked=planned.files("fit_block", "checked"),
    output:
        update("results/{study}/fits/{block}.h5"),
    log:
        "results/{study}/fits/{block}.log",
    wildcard_constraints:
        study=STUDIES,
    priority: planned.priority("fit_block")
    conda:
        ENVIRONMENT
    threads: planned.threads("fit_block")
    resources:
        **planned.own_resources("fit_block"),
        mem_mb=planned.memory("fit_block"),
        runtime=planned.runtime("fit_block"),
        attempt=planned.attempt,
    params:
        job=planned.arguments("fit_block"),
    shell:
        RUN_FIT_JOB


rule import_predictions:
    """Another program's predictions on one dataset, checked row by row against the folds."""
    input:
        file=planned.files("import_predictions", "file"),
        data=planned.files("import_predictions", "data"),
        splits=planned.files("import_predictions", "splits"),
    output:
        update("results/{study}/imported/{block}.h5"),
    log:
        "results/{study}/imported/{block}.log",
    wildcard_constraints:
        study=STUDIES,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("import_predictions"),
    shell:
        RUN_JOB
