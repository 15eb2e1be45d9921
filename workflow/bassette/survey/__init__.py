"""Many tables at once: what each tabulates, what is wrong in it, and which are alike."""
