"""Find moments in recordings by what is said and what is seen.

    import hybrid

    library = hybrid.Library("my-library")
    library.index(["~/Videos"])
    for hit in library.search("rocket on the launch pad", limit=5):
        print(hit.path, hit.time)

`__init__.pyi` lists the public names. Each is imported on first use, so a command pays only for what it needs.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
