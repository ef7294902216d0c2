rule download_files:
    """The files are not outputs, or Snakemake would delete one that a user has placed."""
    input:
        needs("download_files"),
        script=script("download_files"),
    output:
        "data/raw/{name}.receipt",
    log:
        "data/raw/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("download_files"),
    shell:
        RUN_JOB_VISIBLY


rule prepare_dataset:
    """Read a source into HDF5."""
    input:
        needs("prepare_dataset"),
        script=script("prepare_dataset"),
    output:
        "data/prepared/{name}.h5",
        "data/prepared/{name}.h5.receipt",
    log:
        "data/prepared/{name}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("prepare_dataset"),
        runtime=runtime("prepare_dataset"),
    params:
        job=description("prepare_dataset"),
    shell:
        RUN_JOB


rule add_noise:
    """Once for a dataset and a noise, so that every method sees the same."""
    input:
        needs("add_noise"),
        script=script("add_noise"),
    output:
        "data/prepared/noisy/{name}.h5",
        "data/prepared/noisy/{name}.h5.receipt",
    log:
        "data/prepared/noisy/{name}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("add_noise"),
        runtime=runtime("add_noise"),
    params:
        job=description("add_noise"),
    shell:
        RUN_JOB


rule extract_hrrp:
    """Normalised power spectra of radar range profiles."""
    input:
        needs("extract_hrrp"),
        script=script("extract_hrrp"),
    output:
        "data/prepared/hrrp/{name}.h5",
        "data/prepared/hrrp/{name}.h5.receipt",
    log:
        "data/prepared/hrrp/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=description("extract_hrrp"),
    shell:
        RUN_JOB


rule extract_image_views:
    """Four colour and texture views of each image."""
    input:
        needs("extract_image_views"),
        script=script("extract_image_views"),
    output:
        "data/prepared/image_views/{name}.h5",
        "data/prepared/image_views/{name}.h5.receipt",
    log:
        "data/prepared/image_views/{name}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("extract_image_views"),
        runtime=runtime("extract_image_views"),
    params:
        job=description("extract_image_views"),
    shell:
        RUN_JOB
