"""Chinese: word lists, and segmentation by jieba."""
