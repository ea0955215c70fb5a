api: none
