# Images that come divided into train/ and test/. Each method is trained on clean images, and tested
# as more and more of each test image is hidden.
#
#   python simulate.py          # stands in for your own folder
#   samefold run study.yaml
datasets:
  digits: {path: simulated, basis: simulation}

methods:
  patches:
    estimator: patch_votes.PatchVotes
    label: Patch votes

studies:
  occlusion:
    title: Trained on clean images, tested under occlusion
    datasets: [digits]
    methods: [patches, lda, knn, random_forest]
    reference: patches
    split: {kind: fixed, repeats: 5}  # the folder's own split, under five seeds
    noise:
      - {kind: none}
      - {kind: occlusion, level: 0.05, rows: test}
      - {kind: occlusion, level: 0.1, rows: test}
      - {kind: occlusion, level: 0.2, rows: test}
      - {kind: occlusion, level: 0.3, rows: test}
    layout: lncs
