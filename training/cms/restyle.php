<?php
// Runs inside WordPress, with the arguments of wordpress.py in $options.
global $wp_rewrite, $wpdb;
$ids = get_posts(['post_type' => ['attachment', 'post'], 'post_status' => 'any', 'numberposts' => -1, 'fields' => 'ids']);
$old_addresses = array_map('get_permalink', $ids);
$wp_rewrite->set_permalink_structure($options->permalinks);
$wp_rewrite->set_category_base($options->category_base);
$wp_rewrite->set_tag_base($options->tag_base);
delete_option('rewrite_rules');
// Links in the posts' own text follow the new addresses.
$moves = array_combine($old_addresses, array_map('get_permalink', $ids));
foreach (get_posts(['numberposts' => -1]) as $post) {
    $wpdb->update($wpdb->posts, ['post_content' => strtr($post->post_content, $moves)], ['ID' => $post->ID]);
}
file_put_contents(RIG . '/truth.json', strtr(file_get_contents(RIG . '/truth.json'), $moves));
update_option('WPLANG', $options->language);
if ($options->theme !== get_stylesheet()) {
    switch_theme($options->theme);
}

if ($options->has_widgets) {
    foreach (wp_get_nav_menu_items('Main') as $item) {
        if ($item->object === 'category') {
            wp_delete_post($item->ID, true);
            wp_update_term($item->object_id, 'category', ['description' => '']);
        }
    }
    $blocks = ['latest-posts', 'archives', 'categories {"showHierarchy":true}', 'tag-cloud'];
    $widgets = ['_multiwidget' => 1];
    $sidebar = [];
    foreach ($blocks as $number => $block) {
        $widgets[$number + 2] = ['content' => "<!-- wp:$block /-->"];
        $sidebar[] = 'block-' . ($number + 2);
    }
    update_option('widget_block', $widgets);
    update_option('sidebars_widgets', ['sidebar-1' => $sidebar, 'array_version' => 3]);
    update_option('posts_per_page', 6);
    set_theme_mod('display_excerpt_or_full_post', 'full');
}
