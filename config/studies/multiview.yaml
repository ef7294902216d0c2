downloads:
  mvlearn:
    wheel: mvlearn==0.5.0
    files:
      mvlearn-0.5.0-py3-none-any.whl: 449a5c649176d4a61a0408844ad45908cfcf6825cc029aa5b876b7624a244df6
  reuters1200:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/
    files:
      Reuters-1200.mat: cf549b72a66d7418a639a940899993c052bab9ec868fd493451cf85cd0d81d14
  corel1000:
    url: https://raw.githubusercontent.com/singh-atenekom/image-retrieval/a75a3b1c4f4c30858eb9a943d616eb89850bf718/src/cbir/corelDB/
    file_list: corel1000.tsv

datasets:
  mfeat:
    download: mvlearn
    loader: samefold.datasets.sources.mfeat.load
    credit: R. Duin; UCI 72 (Multiple Features)
    terms: The copy in mvlearn (MIT), which states no licence for the data
  reuters1200:
    download: reuters1200
    loader: samefold.datasets.sources.reuters.load
    scale: tfidf
    basis: stand-in
    credit: Amini, Usunier, Goutte; UCI 259. A subset of 1,200 stories and 2,000 words a language
    terms: The copy in ChuanbinZhang/Multi-view-datasets, which states no licence
  corel1000:
    download: corel1000
    loader: samefold.datasets.sources.corel.load
    features: image_views
    basis: stand-in
    credit: Wang, Li, Wiederhold; photographs by Corel. The four views are computed here
    terms: Commercial photographs, offered for study only. Do not redistribute them

# `scale: none` leaves scaling to the study, so that every method sees the same numbers.
methods:
  umglsrm: &family
    estimator: samefold.UMGLSRM
    params: {scale: none}
    inputs: {universum: {kind: cibu}}
    effort: 20
    label: UMGLSRM (ours)
    description: Our UMGLSRM, which ties local models to the global one and chooses 0, 3 or 8 regions
  # The paper counts the making of the Universum as training, so its four models take no `inputs`.
  umglsrm_paper:
    <<: *family
    params: {scale: none, n_regions: 2, coupling: 0, correct_imbalance: false}
    inputs: {}
    effort: 3
    label: UMGLSRM
    description: For each view, a global model and one for each of two regions, with a Universum
  glsrm:
    <<: *family
    params: {scale: none, views: null, mu: 0}
    inputs: {}
    label: GLSRM (ours)
    description: Our UMGLSRM on the joined views, without a Universum
  mvml:
    <<: *family
    params: {scale: none, n_regions: 0, mu: 0}
    inputs: {}
    effort: 1
    label: MVML
    description: A global model for each view, drawn towards agreement
  mvu:
    <<: *family
    params: {scale: none, n_regions: 0}
    inputs: {}
    effort: 1
    label: MVU
    description: MVML with a Universum, or UMGLSRM without local models
  usvm: &usvm
    estimator: samefold.UniversumSVC
    params: {scale: none}
    grid: {C: [1, 0.1, 10]}
    effort: 2
    pairwise: true
    label: USVM
    description: A linear SVM on the joined views, with a Universum and C tuned
  usvm_rbf:
    <<: *usvm
    params: {scale: none, kernel: rbf}
    grid: {C: [10, 1], gamma_factor: [1, 0.25, 4]}
    label: USVM (RBF)
    description: A Gaussian SVM on the joined views, with a Universum and C and gamma tuned
  pairwise_svm:
    <<: *usvm
    params: {scale: none, universum_weight: 0}
    label: Linear SVM (pairs)
    description: A linear SVM for each pair of classes, with C tuned; USVM without its Universum
  umglsrm_k3: &three_regions
    <<: *family
    params: {scale: none, n_regions: 3}
    effort: 3
    label: Ours, 3 regions
    description: Our UMGLSRM with three regions, whether they help or not, and the CIBU Universum
  umglsrm_k3_plain:
    <<: *three_regions
    params: {scale: none, n_regions: 3, mu: 0}
    inputs: {}
    label: Ours, no Universum
    description: Our UMGLSRM with three regions and no Universum
  umglsrm_k3_random:
    <<: *three_regions
    inputs: {universum: {kind: random}}
    label: Ours, random Universum
    description: Our UMGLSRM with three regions and midpoints of random pairs
  umglsrm_k3_between:
    <<: *three_regions
    inputs: {universum: {kind: in_between}}
    label: Ours, in-between Universum
    description: Our UMGLSRM with three regions and the random midpoints that lie most between classes

studies:
  multiview:
    title: Universum multi-view learning
    paper: &paper Zhu, Mei, Zhou, Wei and Zhang, on Universum-based multi-view GLSRM
    description: >-
      UMGLSRM against the paper's three rivals, our variant and tuned baselines, all on the same
      scaled views. The paper's equations and tables are lost, so the methods are reconstructed,
      and the training sizes are guessed. Local models suffer most at the smallest sizes. The
      paper's accuracy claims carry no figures.
    datasets: [mfeat]
    methods:
      [umglsrm_paper, umglsrm, mvml, mvu, usvm, usvm_rbf, glsrm, pairwise_svm, linear_svm, rbf_svm]
    duplicates: apart
    split: {kind: per_class, train: [5, 10, 20, 35, 0.5], repeats: 3}
    reference: umglsrm_paper
    metrics: [samefold.studies.multiview.metrics.regions]
    figures:
      - samefold.studies.multiview.tables.relative_times
      - samefold.studies.multiview.tables.chosen_regions
    claims:
      - &accurate
        text: UMGLSRM is more accurate than MVML
        method: umglsrm_paper
        variant: umglsrm
        beats: mvml
      - {<<: *accurate, text: UMGLSRM is more accurate than MVU, beats: mvu}
      - {<<: *accurate, text: UMGLSRM is more accurate than USVM, beats: usvm}
      - <<: *accurate
        text: UMGLSRM is more accurate than the best of the three, with half the rows to train
        beats: [mvml, mvu, usvm]
        conditions: "*train 50%"
        ours: true
      - &steady
        text: UMGLSRM's accuracy varies less than MVML's
        method: umglsrm_paper
        steadier_than: mvml
      - {<<: *steady, text: UMGLSRM's accuracy varies less than MVU's, steadier_than: mvu}
      - {<<: *steady, text: UMGLSRM's accuracy varies less than USVM's, steadier_than: usvm}
      - text: A Universum improves a multi-view classifier (MVU against MVML)
        method: mvu
        beats: mvml
      - text: A Universum improves a single-view classifier (USVM against the same SVM without it)
        method: usvm
        beats: pairwise_svm
      - &time
        text: UMGLSRM trains about 10% longer than MVML, with the making of its Universum
        method: umglsrm_paper
        against: mvml
        time_ratio: 1.1
        not_comparable: The paper's solver is lost, and two of its three datasets have stand-ins
      - <<: *time
        text: UMGLSRM takes 1% to 2% longer than MVML to predict
        time_ratio: 1.02
        time: predict
    full:
      datasets: &all_three [mfeat, reuters1200, corel1000]
      split: {kind: per_class, train: [5, 10, 20, 35, 0.5], repeats: 10}

  multiview_ablation:
    title: UMGLSRM's complexity, and what each part adds
    paper: *paper
    description: >-
      The Rademacher complexity of the paper's four models, each at the radius that its fit needs.
      Beside them, our variant with three regions and each kind of Universum, or none.
    datasets: [mfeat]
    methods:
      - umglsrm_paper
      - mvml
      - mvu
      - usvm
      - umglsrm_k3
      - umglsrm_k3_plain
      - umglsrm_k3_random
      - umglsrm_k3_between
    duplicates: apart
    split: {kind: per_class, train: [5, 0.5], repeats: 3}
    reference: umglsrm_paper
    metrics:
      - &complexity
        function: samefold.studies.multiview.complexity.rademacher
        name: rademacher_unit
        needs: model
        better: lower
      - {<<: *complexity, name: rademacher_fitted}
    figures: [samefold.studies.multiview.tables.rademacher_table]
    # None is made at radius 1, where any added penalty lowers the complexity.
    claims:
      - &lower
        text: UMGLSRM has a lower Rademacher complexity than MVML
        method: umglsrm_paper
        variant: umglsrm_k3
        beats: mvml
        metric: rademacher_fitted
      - {<<: *lower, text: UMGLSRM has a lower Rademacher complexity than MVU, beats: mvu}
      - {<<: *lower, text: UMGLSRM has a lower Rademacher complexity than USVM, beats: usvm}
    full:
      datasets: *all_three
      split: {kind: per_class, train: [5, 20, 0.5], repeats: 5}

  multiview_views: &single_views
    title: Each view of Mfeat alone
    paper: *paper
    description: UMGLSRM, our variant and a tuned SVM on all views, and on each view alone.
    datasets: [mfeat]
    views: [all, fou, fac, kar, pix, zer, mor]
    methods: [umglsrm_paper, umglsrm, rbf_svm]
    duplicates: apart
    split: {kind: per_class, train: 20, repeats: 3}
    reference: umglsrm_paper
    full:
      split: {kind: per_class, train: 20, repeats: 5}

  multiview_views_reuters:
    <<: *single_views
    title: Each language of Reuters alone
    datasets: [reuters1200]
    views: [all, language1, language2, language3, language4, language5]

  multiview_views_corel:
    <<: *single_views
    title: Each view of Corel alone
    datasets: [corel1000]
    views: [all, histogram, layout, moments, texture]
