rule download_files:
    """The files themselves are not outputs, or Snakemake would delete one that a user placed."""
    input:
        source=planned.files("download_files", "source"),
    output:
        update(f"{STORE}/raw/{{name}}.sha256"),
    log:
        f"{STORE}/raw/{{name}}.log",
    wildcard_constraints:
        name=DOWNLOADS,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=planned.arguments("download_files"),
    shell:
        RUN_JOB_VISIBLY


rule prepare_dataset:
    """Read a source into HDF5."""
    input:
        source=planned.files("prepare_dataset", "source"),
    output:
        update(f"{STORE}/prepared/{{name}}.h5"),
    log:
        f"{STORE}/prepared/{{name}}.log",
    wildcard_constraints:
        name=HASHED,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=planned.memory("prepare_dataset"),
        runtime=planned.runtime("prepare_dataset"),
    params:
        job=planned.arguments("prepare_dataset"),
    shell:
        RUN_JOB


rule add_noise:
    """Once for a dataset and a noise, so that every method sees the same."""
    input:
        data=planned.files("add_noise", "data"),
    output:
        update(f"{STORE}/prepared/noisy/{{name}}.h5"),
    log:
        f"{STORE}/prepared/noisy/{{name}}.log",
    wildcard_constraints:
        name=HASHED,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=planned.memory("add_noise"),
        runtime=planned.runtime("add_noise"),
    params:
        job=planned.arguments("add_noise"),
    shell:
        RUN_JOB


rule extract_features:
    """Transform each sample on its own: radar spectra, image views, or a user's function."""
    input:
        data=planned.files("extract_features", "data"),
    output:
        update(f"{STORE}/prepared/features/{{name}}.h5"),
    log:
        f"{STORE}/prepared/features/{{name}}.log",
    wildcard_constraints:
        name=HASHED,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=planned.memory("extract_features"),
        runtime=planned.runtime("extract_features"),
    params:
        job=planned.arguments("extract_features"),
    shell:
        RUN_JOB
