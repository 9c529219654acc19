// The copy of an imported prefab shares the original's meshes, and does not follow its model.
#include "models.h"

int main(void) {
    const char *house = "'nodes':[{'name':'Door','mesh':0}],'meshes':[{'name':'Panel','primitives':[]}]";
    World world = open_world(NULL);
    pf_prefab *original = import(world, model(house), "Model:House"), *copy;
    OK(pf_prefab_duplicate(original, "Model:Cottage", &copy));
    char mesh[512];
    strcpy(mesh, field_of(inside(original), at(inside(original), 0, "House/Door"), "pf.Mesh", "asset"));
    SAME_TEXT(field_of(inside(copy), at(inside(copy), 0, "House/Door"), "pf.Mesh", "asset"), mesh);

    pf_document *document = model("'nodes':[{'name':'Roof'}]");
    FAILS(pf_prefab_reimport(copy, document, PF_NO_INDEX, NULL, NULL), PF_ERROR_WRONG_TYPE, "not imported");
    reimport(original, document);
    SAME_TEXT(tree(inside(copy), 0), "House(Door)");
    pf_prefab_free(original);
    pf_prefab_free(copy);
    close_world(world);
    return 0;
}
