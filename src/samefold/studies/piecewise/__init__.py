"""Wang, Li, Zheng, Shao and Xia: a regularised hybrid linear SVM."""
